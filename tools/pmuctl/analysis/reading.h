/* SPDX-License-Identifier: GPL-2.0-only */
/* The options that the commands which read recordings share. */
#ifndef PMUCTL_ANALYSIS_READING_H
#define PMUCTL_ANALYSIS_READING_H

#include <limits.h>

#include "analysis/profile.h"

/* These have no letter. The numbers keep clear of those of measure/options.h. */
enum {
	OPTION_PID = 2 * UCHAR_MAX,
	OPTION_TID,
	OPTION_TIME,
	OPTION_SYMFS,
	OPTION_INLINE,
	OPTION_NO_INLINE,
	OPTION_DEMANGLE,
	OPTION_NO_DEMANGLE,
	OPTION_MAX_STACK,
	OPTION_AS_IN_PERF,
	FIRST_READER_OPTION,
};

/* These are apart, since perf diff gives them other letters. */
#define READING_LETTERS							\
	{ "comms", required_argument, NULL, 'c' },			\
	{ "cpu", required_argument, NULL, 'C' }

#define READING_LETTERS_USAGE						\
	"  -c, --comms NAMES     only these commands\n"			\
	"  -C, --cpu CPUS        only these CPUs, such as 0,2-5\n"

#define READING_OPTIONS							\
	{ "pid", required_argument, NULL, OPTION_PID },			\
	{ "tid", required_argument, NULL, OPTION_TID },			\
	{ "dsos", required_argument, NULL, 'd' },			\
	{ "symbols", required_argument, NULL, 'S' },			\
	{ "time", required_argument, NULL, OPTION_TIME },		\
	{ "symfs", required_argument, NULL, OPTION_SYMFS },		\
	{ "inline", no_argument, NULL, OPTION_INLINE },			\
	{ "no-inline", no_argument, NULL, OPTION_NO_INLINE },		\
	{ "demangle", no_argument, NULL, OPTION_DEMANGLE },		\
	{ "no-demangle", no_argument, NULL, OPTION_NO_DEMANGLE },	\
	{ "max-stack", required_argument, NULL, OPTION_MAX_STACK },	\
	{ "stdio", no_argument, NULL, OPTION_AS_IN_PERF },		\
	{ "force", no_argument, NULL, 'f' }

#define READING_USAGE									\
	"      --pid PIDS        only these processes\n"				\
	"      --tid TIDS        only these threads\n"					\
	"  -d, --dsos NAMES      only these programs and libraries\n"			\
	"  -S, --symbols NAMES   only these functions\n"				\
	"      --time SPANS      only START,STOP in seconds, or 0%-10%, or 10%/2\n"	\
	"      --symfs DIR       look for programs below DIR\n"				\
	"      --max-stack N     use only the innermost N addresses of a chain\n"	\
	"      --no-inline       do not expand inlined functions\n"			\
	"      --no-demangle     leave C++ and Rust names as they are\n"

/* Takes one of READING_OPTIONS or READING_LETTERS. */
void reading_add_option(struct profile_options *options, int letter, const char *value);
/* Ends the program if a filter or a sort key needs what the recording lacks. */
void reading_check(const struct profile_options *options, const struct recording *recording);

#endif
