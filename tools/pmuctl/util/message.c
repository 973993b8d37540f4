// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/message.h"
#include "util/progress.h"
#include "util/text.h"

static void print_plainly(const char *line)
{
	fputs("pmuctl: ", stderr);
	text_print(stderr, line, "");
	fputc('\n', stderr);
}

static void (*notice_printer)(const char *line) = print_plainly;
static void (*diversion)(const char *line);

static void say(void (*print)(const char *line), const char *format, va_list arguments)
{
	char *line;

	progress_hide();
	if (vasprintf(&line, format, arguments) < 0) {
		fputs("pmuctl: out of memory; free some and try again\n", stderr);
		return;
	}
	(diversion ? diversion : print)(line);
	free(line);
}

void notice_divert(void (*take)(const char *line))
{
	diversion = take;
}

void notice_print_by(void (*print)(const char *line))
{
	notice_printer = print;
}

void notice(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say(notice_printer, format, arguments);
	va_end(arguments);
}

void fail(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say(print_plainly, format, arguments);
	va_end(arguments);
	exit(EXIT_OUR_FAILURE);
}

void notice_write_error(const char *path, int error)
{
	bool full = error == ENOSPC || error == EDQUOT;

	notice("cannot write %s: %s; %s", path, strerror(error),
	       full ? "the disk is full, so free some space or write elsewhere" :
		      "write elsewhere");
}

void fail_to_write(const char *path, int error)
{
	notice_write_error(path, error);
	exit(EXIT_OUR_FAILURE);
}
