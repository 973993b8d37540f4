// SPDX-License-Identifier: GPL-2.0-only
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/message.h"
#include "util/options.h"
#include "util/text.h"

static bool is_optional(const struct option *option, int letter)
{
	while (option->name && option->val != letter)
		option++;
	return letter <= SCHAR_MAX && option->has_arg == optional_argument;
}

static void refuse(const char *word, const struct option *options, const char *command)
{
	bool is_long = !strncmp(word, "--", 2);
	size_t length = is_long ? strcspn(word + 2, "=") : 0;
	const char *first = NULL;

	if (is_long && optopt)
		fail("option '--%.*s' takes no value; see 'pmuctl %s --help'", (int)length,
		     word + 2, command);
	for (; length && options->name; options++) {
		if (strncmp(options->name, word + 2, length) != 0)
			continue;
		if (first)
			fail("'%s' could be --%s or --%s; write it out", word, first,
			     options->name);
		first = options->name;
	}
	fail("unknown option '%s'; see 'pmuctl %s --help'", word, command);
}

int next_option(int argc, char **argv, const struct option *options, const char *usage)
{
	char letters[2 * SCHAR_MAX] = "+:", *end = letters + strlen(letters);
	const char *word = argv[optind];
	int letter;

	for (const struct option *option = options; option->name; option++) {
		if (option->val > SCHAR_MAX)
			continue;
		*end++ = (char)option->val;
		for (int colons = 0; colons < option->has_arg; colons++)
			*end++ = ':';
	}

	letter = getopt_long(argc, argv, letters, options, NULL);
	if (letter == ':')
		fail("option '%s' needs a value; see 'pmuctl %s --help'", word, argv[0]);
	if (letter == '?')
		refuse(word, options, argv[0]);
	/* As in perf, a value that may be left out can also be the next word. */
	if (letter >= 0 && !optarg && optind < argc && argv[optind][0] != '-' &&
	    is_optional(options, letter))
		optarg = argv[optind++];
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

uint64_t option_count(const char *option, const char *text, uint64_t most)
{
	uint64_t count;

	if (text_to_count(text, most, &count))
		return count;
	if (strpbrk(text, "123456789") && !text[strspn(text, "0123456789")])
		fail("bad value '%s' for %s; give a whole number from 1 to %llu", text, option,
		     (unsigned long long)most);
	fail("bad value '%s' for %s; give a whole number above 0", text, option);
}
