// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "output/json.h"
#include "util/memory.h"
#include "util/percent.h"
#include "util/text.h"

json_t *to_json_text(const char *text)
{
	json_t *value;
	char *escaped;

	if (!text)
		return json_null();
	escaped = text_escape(text, "");
	value = json_string(escaped);
	free(escaped);
	return value;
}

json_t *to_json_count(uint64_t count)
{
	return count <= INT64_MAX ? json_integer((json_int_t)count) : json_real((double)count);
}

json_t *to_json_weight(uint64_t weight, uint64_t nr_samples, uint64_t total)
{
	json_t *object = json_object();

	json_put(object, "percent", json_real(percent_of(weight, total)));
	json_put(object, "period", to_json_count(weight));
	json_put(object, "samples", to_json_count(nr_samples));
	return object;
}

json_t *to_json_words(const struct words *list)
{
	json_t *array = json_array();

	for (size_t i = 0; i < list->nr; i++)
		json_push(array, to_json_text(list->words[i]));
	return array;
}

void json_put(json_t *object, const char *key, json_t *value)
{
	check_memory(json_object_set_new(object, key, value) ? NULL : object);
}

void json_push(json_t *array, json_t *value)
{
	check_memory(json_array_append_new(array, value) ? NULL : array);
}

void json_print_text(FILE *file, const char *text)
{
	json_t *value = check_memory(to_json_text(text));

	json_dumpf(value, file, JSON_ENCODE_ANY);
	json_decref(value);
}

/* A failure shows in the stream's own error flag. */
void json_print(FILE *file, json_t *value)
{
	json_dumpf(value, file, JSON_INDENT(1) | JSON_REAL_PRECISION(10));
	fputc('\n', file);
	json_decref(value);
}
