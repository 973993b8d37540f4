// SPDX-License-Identifier: GPL-2.0-only
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/message.h"
#include "util/options.h"

int next_option(int argc, char **argv, const struct option *options, const char *usage)
{
	char letters[2 * SCHAR_MAX] = "+:", *end = letters + strlen(letters);
	const char *word = argv[optind];
	int letter;

	for (const struct option *option = options; option->name; option++) {
		if (option->val > SCHAR_MAX)
			continue;
		*end++ = (char)option->val;
		if (option->has_arg)
			*end++ = ':';
	}

	letter = getopt_long(argc, argv, letters, options, NULL);
	if (letter == ':')
		fail("option '%s' needs a value; see 'pmuctl %s --help'", word, argv[0]);
	if (letter == '?')
		fail("unknown option '%s'; see 'pmuctl %s --help'", word, argv[0]);
	if (letter == 'h') {
		fputs(usage, stdout);
		exit(EXIT_SUCCESS);
	}
	return letter;
}

void expect_no_operands(int argc, char **argv)
{
	if (optind < argc)
		fail("unexpected '%s'; see 'pmuctl %s --help'", argv[optind], argv[0]);
}
