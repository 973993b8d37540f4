/* SPDX-License-Identifier: GPL-2.0-only */
/* The options that report and diff share. */
#ifndef PMUCTL_OUTPUT_TABULATION_H
#define PMUCTL_OUTPUT_TABULATION_H

#include "analysis/reading.h"
#include "output/layout.h"

enum {
	OPTION_CHILDREN = FIRST_READER_OPTION,
	OPTION_NO_CHILDREN,
	OPTION_PERCENT_LIMIT,
	OPTION_PERCENTAGE,
	OPTION_JSON,
	FIRST_TABULATOR_OPTION,
};

#define TABULATION_OPTIONS							\
	{ "sort", required_argument, NULL, 's' },				\
	{ "children", no_argument, NULL, OPTION_CHILDREN },			\
	{ "no-children", no_argument, NULL, OPTION_NO_CHILDREN },		\
	{ "percent-limit", required_argument, NULL, OPTION_PERCENT_LIMIT },	\
	{ "percentage", required_argument, NULL, OPTION_PERCENTAGE },		\
	{ "field-separator", required_argument, NULL, 't' },			\
	{ "json", no_argument, NULL, OPTION_JSON },				\
	{ "quiet", no_argument, NULL, 'q' },					\
	READING_OPTIONS

/* Each command describes --sort and --children itself. */
#define TABULATION_USAGE								\
	"      --percent-limit N leave out rows below N%\n"				\
	"      --percentage HOW  'absolute', or 'relative' to what passes the filters\n"	\
	"  -t, --field-separator SEP\n"							\
	"                        print CSV\n"						\
	"      --json            print JSON\n"						\
	"  -q, --quiet           print the rows alone\n"					\
	READING_USAGE

struct tabulation {
	const char *default_keys;	/* set before the first option */
	struct profile_options profile;
	struct layout layout;
	bool children;
	bool json;
};

/* Takes one of TABULATION_OPTIONS. */
void tabulation_add_option(struct tabulation *tabulation, int letter, const char *value);
/* Call it after the last option. */
void tabulation_finish_options(struct tabulation *tabulation);

#endif
