/* SPDX-License-Identifier: GPL-2.0-only */
/* Lines on standard error. Whatever they quote, they stay one line. */
#ifndef PMUCTL_UTIL_MESSAGE_H
#define PMUCTL_UTIL_MESSAGE_H

#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))

/* As in env(1), these cannot be mistaken for most commands' own. */
enum {
	EXIT_OUR_FAILURE = 125,
	EXIT_CANNOT_RUN = 126,
	EXIT_NOT_FOUND = 127,
};

PRINTF_LIKE(1) void notice(const char *format, ...);
/* For when standard error carries CSV or JSON. Failures stay as they are. */
void notice_print_by(void (*print)(const char *line));
/* From here on, notices and failures go to this function as raw bytes; or, with NULL, not. */
void notice_divert(void (*take)(const char *line));
/* Name the cause, and then the next step. */
PRINTF_LIKE(1) _Noreturn void fail(const char *format, ...);
void notice_write_error(const char *path, int error);
_Noreturn void fail_to_write(const char *path, int error);

#endif
