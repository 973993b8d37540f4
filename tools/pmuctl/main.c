// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "util/memory.h"

static const struct {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
} commands[] = {
	{ "info", info_main, "show the PMUs, how they are held, and what is in the way" },
	{ "list", list_main, "list this machine's events" },
	{ "stat", stat_main, "count events" },
	{ "record", record_main, "sample events into a perf.data file" },
	{ "report", report_main, "show where a recording's events went" },
	{ "diff", diff_main, "show what changed between two recordings" },
	{ "script", script_main, "print a recording's samples in time order" },
	{ "top", top_main, "show where events are going now" },
	{ "selftest", selftest_main, "check the counters of this machine" },
};

static void print_usage(FILE *file)
{
	fputs("usage: pmuctl COMMAND [OPTION]...\n\n", file);
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(file, "  %-10s%s\n", commands[i].name, commands[i].summary);
	fputs("\nSee 'pmuctl COMMAND --help' for its options, or 'pmuctl --version'.\n", file);
}

/* Or a file of ours would take its number, and receive our messages. */
static void fill_closed_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
		if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY | O_CLOEXEC) < 0)
			exit(EXIT_OUR_FAILURE);
	}
}

static void check_output(void)
{
	if (!fflush(stdout) && !ferror(stdout))
		return;
	notice_write_error("standard output", errno);
	_exit(EXIT_OUR_FAILURE);
}

int main(int argc, char **argv)
{
	fill_closed_streams();
	setvbuf(stderr, NULL, _IOLBF, 0);
	atexit(check_output);

	if (argc < 2) {
		print_usage(stderr);
		return EXIT_OUR_FAILURE;
	}
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
		print_usage(stdout);
		return EXIT_SUCCESS;
	}
	if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "version")) {
		puts("pmuctl " PMUCTL_VERSION);
		return EXIT_SUCCESS;
	}
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		if (!strcmp(argv[1], commands[i].name))
			return commands[i].run(argc - 1, argv + 1);
	}
	fail("unknown command '%s'; see 'pmuctl --help'", argv[1]);
}
