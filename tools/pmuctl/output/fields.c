// SPDX-License-Identifier: GPL-2.0-only
#include "output/fields.h"
#include "util/memory.h"
#include "util/words.h"

#define DEFAULT_FIELDS								\
	(FIELD_COMM | FIELD_TID | FIELD_CPU | FIELD_TIME | FIELD_PERIOD |	\
	 FIELD_EVENT | FIELD_IP | FIELD_SYM | FIELD_SYMOFF | FIELD_DSO)

static const struct known_field {
	const char *name;
	unsigned int field;
	uint64_t needs;		/* PERF_SAMPLE_* */
} known_fields[] = {
	{ "comm", FIELD_COMM },
	{ "pid", FIELD_PID, PERF_SAMPLE_TID },
	{ "tid", FIELD_TID, PERF_SAMPLE_TID },
	{ "cpu", FIELD_CPU, PERF_SAMPLE_CPU },
	{ "time", FIELD_TIME, PERF_SAMPLE_TIME },
	{ "period", FIELD_PERIOD },
	{ "event", FIELD_EVENT },
	{ "ip", FIELD_IP, PERF_SAMPLE_IP },
	{ "sym", FIELD_SYM },
	{ "symoff", FIELD_SYMOFF },
	{ "dso", FIELD_DSO },
	{ "dsoff", FIELD_DSOFF },
	{ "srcline", FIELD_SRCLINE },
	/* Common in recipes, and empty for all but tracepoints. */
	{ "trace" },
};

static unsigned int find_field(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(known_fields); i++) {
		if (!strcmp(name, known_fields[i].name))
			return known_fields[i].field;
	}
	fail("the field '%s' is not supported; see 'pmuctl script --help' for those that are",
	     name);
}

void fields_parse(struct fields *fields, const char *text)
{
	bool amends = *text == '+' || *text == '-';
	struct words list = {};

	if (strchr(text, ':'))
		fail("fields for one type of event, as in '%s', are not supported; leave out the type",
		     text);
	if (!amends)
		*fields = (struct fields){ .removed = DEFAULT_FIELDS };
	words_split(&list, text);
	for (size_t i = 0; i < list.nr; i++) {
		const char *word = list.words[i];
		unsigned int field;

		if ((*word == '+' || *word == '-') != amends)
			fail("'%s' mixes fields with and without a sign; give each a + or -, or none",
			     text);
		field = find_field(word + amends);
		if (*word == '-') {
			fields->added &= ~field;
			fields->removed |= field;
		} else {
			fields->added |= field;
		}
	}
	words_free(&list);
}

static void expect_base(const struct fields *fields, unsigned int chosen, unsigned int field,
			unsigned int base, const char *advice)
{
	if ((fields->added & field) && !(chosen & base))
		fail("%s; add it to -F", advice);
}

unsigned int fields_for(const struct fields *fields, const struct recorded_event *event)
{
	unsigned int chosen = (DEFAULT_FIELDS & ~fields->removed) | fields->added;

	expect_base(fields, chosen, FIELD_SYMOFF, FIELD_SYM, "the field symoff needs sym");
	expect_base(fields, chosen, FIELD_SRCLINE, FIELD_IP, "the field srcline needs ip");
	for (size_t i = 0; i < ARRAY_SIZE(known_fields); i++) {
		const struct known_field *known = &known_fields[i];

		if (!(known->needs & ~event->attr.sample_type))
			continue;
		if (fields->added & known->field)
			fail("the samples of %s do not have the field '%s'; leave it out of -F",
			     event->name, known->name);
		chosen &= ~known->field;
	}
	return chosen & FIELD_DSOFF ? chosen | FIELD_DSO : chosen;
}
