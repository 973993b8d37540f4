// SPDX-License-Identifier: GPL-2.0-only
/* Reads a file of metrics into a catalog. */
#include <stdlib.h>
#include <string.h>

#include "events/generic.h"
#include "metrics/catalog.h"
#include "util/memory.h"
#include "util/text.h"

#define BYTE_ORDER_MARK		"\xef\xbb\xbf"
#define NO_BREAK_SPACE		"\xc2\xa0"
#define NAME_LETTERS		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define DEFAULT_DECIMALS	2
#define MAX_DECIMALS		9

struct reader {
	struct catalog *catalog;
	const char *path;
	size_t line_number;
	const char *line;
	bool in_machines;
	struct metric *metric;	/* whose section this is */
	unsigned int keys_seen;
};

static size_t column_of(const struct reader *reader, const char *at)
{
	size_t column = 1;

	for (const char *byte = reader->line; byte < at; byte++)
		column += (*byte & 0xc0) != 0x80;
	return column;
}

/* Takes over the problem, which may be NULL. */
static char *locate(const struct reader *reader, const char *at, char *problem)
{
	char *located = problem ? format_string("%s:%zu:%zu: %s", reader->path, reader->line_number,
						column_of(reader, at), problem) : NULL;

	free(problem);
	return located;
}

#define refuse(reader, at, ...) locate(reader, at, format_string(__VA_ARGS__))

static char *trim(char *text)
{
	char *end;

	text += strspn(text, BLANKS);
	for (end = text + strlen(text); end > text && strchr(BLANKS, end[-1]);)
		*--end = '\0';
	return text;
}

static char *check_name(const struct reader *reader, const char *name)
{
	if (strspn(name, NAME_LETTERS) && !name[strspn(name, NAME_LETTERS "0123456789.")])
		return NULL;
	return refuse(reader, name, "'%s' will not do as a name; begin with a letter, and use letters, digits, '_' and '.'",
		      name);
}

static char *check_metric_name(const struct reader *reader, const char *name)
{
	struct pmuctl_event event;

	if (pmuctl_generic_find(name, &event) || !strcasecmp(name, NAME_DURATION) ||
	    !strcasecmp(name, NAME_SLOTS) || !strcasecmp(name, NAME_LIST))
		return refuse(reader, name, "'%s' is an event, or has a meaning of its own; choose another name",
			      name);
	return check_name(reader, name);
}

static char *add_names(struct reader *reader, struct words *list, char *text,
		       char *(*check)(const struct reader *reader, const char *name))
{
	for (char *name; (name = strsep(&text, BLANKS ",;"));) {
		char *problem = *name ? check(reader, name) : NULL;

		if (problem)
			return problem;
		if (*name)
			words_add(list, name);
	}
	return NULL;
}

static char *set_groups(struct reader *reader, char *value)
{
	return add_names(reader, &reader->metric->groups, value, check_name);
}

static char *set_aliases(struct reader *reader, char *value)
{
	return add_names(reader, &reader->metric->aliases, value, check_metric_name);
}

/* Quotes around all of it are a habit from other formats. */
static char *unquote(char *text)
{
	char *closing = *text == '"' ? strchr(text + 1, '"') : NULL;

	if (!closing || closing[1])
		return text;
	*closing = '\0';
	return text + 1;
}

static char *set_description(struct reader *reader, char *value)
{
	reader->metric->description = copy_string(value);
	return NULL;
}

static char *set_unit(struct reader *reader, char *value)
{
	reader->metric->unit = copy_string(value);
	return NULL;
}

static char *set_decimals(struct reader *reader, char *value)
{
	const char *end = value;
	uint64_t decimals;

	if (!text_take_number(&end, MAX_DECIMALS, &decimals) || *end)
		return refuse(reader, value, "'%s' is no number of decimals; give 0 to %d", value,
			      MAX_DECIMALS);
	reader->metric->decimals = (int)decimals;
	return NULL;
}

static char *set_may_split(struct reader *reader, char *value)
{
	reader->metric->may_split = !strcasecmp(value, "yes") || !strcasecmp(value, "true");
	if (reader->metric->may_split || !strcasecmp(value, "no") || !strcasecmp(value, "false"))
		return NULL;
	return refuse(reader, value, "'%s' is no answer; write yes or no", value);
}

static char *match_machines(struct reader *reader, const char *list, uint64_t *kinds)
{
	size_t offset;
	char *problem = machines_match(&reader->catalog->machines, list, kinds, &offset);

	return locate(reader, list + offset, problem);
}

static char *add_formula(struct reader *reader, const char *machines, const char *text)
{
	struct metric *metric = reader->metric;
	struct alternative *added;
	size_t offset;
	char *problem;

	metric->alternatives = grow(metric->alternatives, metric->nr_alternatives, sizeof(*added));
	added = &metric->alternatives[metric->nr_alternatives++];
	*added = (struct alternative){
		.machines = copy_string(machines),
		.text = copy_string(text),
		.line = reader->line_number,
		.column = column_of(reader, text),
	};
	problem = machines ? match_machines(reader, machines, &added->kinds) : NULL;
	if (problem)
		return problem;
	problem = formula_parse(&added->formula, text, &offset);
	return locate(reader, text + offset, problem);
}

/* Returns what follows the word, or NULL if the text does not begin with it. */
static const char *after_word(const char *text, const char *word)
{
	size_t length = strlen(word);

	if (strncasecmp(text, word, length) != 0 || (text[length] && !strchr(BLANKS, text[length])))
		return NULL;
	return text + length + strspn(text + length, BLANKS);
}

static char *set_key(struct reader *reader, const char *key, char *value)
{
	static const struct {
		const char *name;
		char *(*set)(struct reader *reader, char *value);
	} keys[] = {
		{ "description", set_description }, { "unit", set_unit },
		{ "decimals", set_decimals }, { "groups", set_groups },
		{ "aliases", set_aliases }, { "may_split", set_may_split },
	};
	const char *rest = after_word(key, "formula");

	if (rest && (!*rest || after_word(rest, "on")))
		return add_formula(reader, after_word(rest, "on"), value);
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		if (strcasecmp(key, keys[i].name) != 0)
			continue;
		if (reader->keys_seen & 1U << i)
			return refuse(reader, key, "%s has '%s' already; remove one",
				      reader->metric->name, keys[i].name);
		reader->keys_seen |= 1U << i;
		return keys[i].set(reader, unquote(value));
	}
	return refuse(reader, key, "unknown key '%s'; use formula, formula on MACHINES, description, unit, decimals, groups, aliases or may_split",
		      key);
}

static char *define_machines(struct reader *reader, const char *name, const char *list)
{
	char *problem = check_name(reader, name);
	uint64_t kinds;

	if (!problem)
		problem = match_machines(reader, list, &kinds);
	if (!problem)
		machines_define(&reader->catalog->machines, name, kinds);
	return problem;
}

static char *end_section(const struct reader *reader)
{
	const struct metric *metric = reader->metric;

	if (!metric || metric->nr_alternatives)
		return NULL;
	return format_string("%s:%zu:1: %s has no formula; add a line such as 'formula = instructions / cycles'",
			     reader->path, metric->line, metric->name);
}

static char *begin_metric(struct reader *reader, const char *name)
{
	struct catalog *catalog = reader->catalog;
	struct metric *metric = (struct metric *)catalog_find(catalog, name);

	if (!metric || strcasecmp(metric->name, name) != 0) {
		catalog->metrics = grow(catalog->metrics, catalog->nr, sizeof(*metric));
		metric = &catalog->metrics[catalog->nr++];
	} else if (metric->path == reader->path) {
		return refuse(reader, name, "%s is defined on line %zu already; rename or remove one",
			      name, metric->line);
	} else {
		metric_free(metric);
	}
	*metric = (struct metric){
		.name = copy_string(name),
		.decimals = DEFAULT_DECIMALS,
		.path = reader->path,
		.line = reader->line_number,
	};
	reader->metric = metric;
	reader->keys_seen = 0;
	return NULL;
}

static char *begin_section(struct reader *reader, char *heading)
{
	char *last = heading + strlen(heading) - 1, *problem = end_section(reader), *name;

	if (problem)
		return problem;
	if (*last != ']')
		return refuse(reader, heading, "this is not a heading; write [NAME] on a line of its own");
	*last = '\0';
	name = trim(heading + 1);
	reader->metric = NULL;
	reader->in_machines = !strcasecmp(name, "machines");
	if (reader->in_machines)
		return NULL;
	problem = check_metric_name(reader, name);
	return problem ? problem : begin_metric(reader, name);
}

/* After other text it needs a blank on each side, so that "core #1" stays whole. */
static void cut_comment(char *text)
{
	if (*text == '#' || *text == ';')
		*text = '\0';
	for (char *mark = text; (mark = strchr(mark, '#')); mark++) {
		if (strchr(BLANKS, mark[-1]) && strchr(BLANKS, mark[1])) {
			*mark = '\0';
			return;
		}
	}
}

/* Text that was copied from a web page has them. */
static void replace_no_break_spaces(char *text)
{
	char *to = text;

	for (; *text; text++) {
		if (text_starts_with(text, NO_BREAK_SPACE))
			*++text = ' ';
		*to++ = *text;
	}
	*to = '\0';
}

static char *read_line(struct reader *reader, char *line)
{
	char *text, *equals;

	/* Files that were joined have one in the middle. */
	if (text_starts_with(line, BYTE_ORDER_MARK))
		line += strlen(BYTE_ORDER_MARK);
	reader->line = line;
	reader->line_number++;
	cut_comment(line + strspn(line, BLANKS));
	text = trim(line);
	if (!*text)
		return NULL;
	if (*text == '[')
		return begin_section(reader, text);
	if (!reader->metric && !reader->in_machines)
		return refuse(reader, text, "this belongs to no metric; put a heading such as [my_metric] above it");

	equals = strchr(text, '=');
	if (!equals)
		return refuse(reader, text, "this line has no '='; write KEY = VALUE, all on one line");
	*equals = '\0';
	if (reader->in_machines)
		return define_machines(reader, trim(text), trim(equals + 1));
	return set_key(reader, trim(text), trim(equals + 1));
}

char *catalog_parse(struct catalog *catalog, const char *path, const char *text, size_t size)
{
	struct reader reader = { catalog };
	char *copy, *problem = NULL;

	if (memchr(text, '\0', size))
		return format_string("%s is not text in UTF-8; save it as that", path);
	words_add(&catalog->paths, path);
	reader.path = catalog->paths.words[catalog->paths.nr - 1];

	copy = check_memory(strndup(text, size));
	replace_no_break_spaces(copy);
	for (char *line = copy, *next; *line && !problem; line = next) {
		char *end = line + strcspn(line, "\r\n");

		next = end + (strncmp(end, "\r\n", 2) ? !!*end : 2);
		*end = '\0';
		problem = read_line(&reader, line);
	}
	free(copy);
	return problem ? problem : end_section(&reader);
}
