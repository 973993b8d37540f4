/* SPDX-License-Identifier: GPL-2.0-only */
/* What a command line asks to have measured. */
#ifndef PMUCTL_MEASURE_TARGET_H
#define PMUCTL_MEASURE_TARGET_H

#include <stdbool.h>
#include <sys/types.h>

#include "util/cpus.h"
#include "util/options.h"

#define TARGET_OPTIONS					\
	{ "all-cpus", no_argument, NULL, 'a' },		\
	{ "cpu", required_argument, NULL, 'C' },	\
	{ "pid", required_argument, NULL, 'p' },	\
	{ "tid", required_argument, NULL, 't' },	\
	{ "no-inherit", no_argument, NULL, 'i' }

#define TARGET_USAGE								\
	"  -a, --all-cpus        all that runs; the default with no COMMAND\n"	\
	"  -C, --cpu CPUS        all that runs on these CPUs, such as 0,2-5\n"	\
	"  -p, --pid PIDS        these processes, with all their threads\n"	\
	"  -t, --tid TIDS        these threads\n"				\
	"  -i, --no-inherit      leave out the threads and children that they create\n"

struct pid_list {
	pid_t *pids;
	size_t nr;
};

struct target {
	bool whole_cpus;
	bool some_cpus;		/* only those in cpus */
	struct cpus cpus;
	struct pid_list processes;
	struct pid_list threads;
	bool all_tasks;		/* what runs anywhere, but task by task */
	bool no_inherit;
	/* Or NULL. With any of the above, it only sets the duration. */
	char **command;
};

/* Takes one of TARGET_OPTIONS. */
void target_add_option(struct target *target, int letter, const char *value);
/* Call it after the last option. */
void target_finish(struct target *target, char **operands);
bool target_has_tasks(const struct target *target);
/* The command is what is measured, and does not merely set the duration. */
bool target_is_command(const struct target *target);
bool target_tasks_are_gone(const struct target *target);
/* For a heading. */
void target_print(FILE *file, const struct target *target);
/* The same as a string, to free. */
char *target_describe(const struct target *target);

#endif
