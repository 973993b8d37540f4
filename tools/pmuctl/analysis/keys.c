// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "analysis/keys.h"
#include "util/memory.h"

static const struct {
	const char *name;
	const char *alias;
	const char *heading;
} known[NR_SORT_KEYS] = {
	[SORT_COMM] = { "comm", "command", "Command" },
	[SORT_PID] = { "pid", "tgid", "Pid:Command" },
	[SORT_TID] = { "tid", "thread", "Tid:Command" },
	[SORT_CPU] = { "cpu", "cpu", "CPU" },
	[SORT_DSO] = { "dso", "object", "Shared Object" },
	[SORT_SYM] = { "sym", "symbol", "Symbol" },
	[SORT_SRCLINE] = { "srcline", "line", "Source:Line" },
};

static enum sort_key find_key(const char *word)
{
	for (enum sort_key key = 0; key < NR_SORT_KEYS; key++) {
		if (!strcasecmp(word, known[key].name) || !strcasecmp(word, known[key].alias))
			return key;
	}
	fail("cannot sort by '%s'; choose from comm, pid, tid, cpu, dso, sym and srcline", word);
}

void keys_parse(struct keys *keys, const char *text)
{
	char *list = copy_string(text), *rest, *word;
	bool any = false;

	for (word = strtok_r(list, ", \t", &rest); word; word = strtok_r(NULL, ", \t", &rest)) {
		enum sort_key key;

		any = true;
		/* perf wants that said; here rows are always in its order. */
		if (!strcasecmp(word, "overhead"))
			continue;
		key = find_key(word);
		if (!keys_have(keys, key))
			keys->order[keys->nr++] = key;
	}
	if (!any)
		find_key(text);
	free(list);
}

void keys_parse_option(struct keys *keys, const char *text, const char *default_keys)
{
	char *list = *text == '+' ? format_string("%s,%s", default_keys, text + 1) : NULL;

	keys_parse(keys, list ? list : text);
	free(list);
}

bool keys_have(const struct keys *keys, enum sort_key key)
{
	for (size_t i = 0; i < keys->nr; i++) {
		if (keys->order[i] == key)
			return true;
	}
	return false;
}

const char *keys_name(enum sort_key key)
{
	return known[key].name;
}

const char *keys_heading(enum sort_key key)
{
	return known[key].heading;
}
