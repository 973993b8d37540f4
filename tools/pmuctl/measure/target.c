// SPDX-License-Identifier: GPL-2.0-only
#include <limits.h>

#include "measure/target.h"
#include "util/memory.h"
#include "util/proc.h"
#include "util/text.h"

/* Blanks separate too, so that the output of pidof and pgrep will do. */
static void add_pids(struct pid_list *list, int letter, const char *value)
{
	const char *at = value;

	for (;;) {
		uint64_t pid;

		if (!text_take_number(&at, INT_MAX, &pid) || !pid)
			fail("bad list '%s' for -%c; give numbers above 0, such as 12,345",
			     value, letter);
		list->pids = grow(list->pids, list->nr, sizeof(*list->pids));
		list->pids[list->nr++] = (pid_t)pid;
		if (!*at)
			return;
		if (*at == ',')
			at++;
	}
}

void target_add_option(struct target *target, int letter, const char *value)
{
	switch (letter) {
	case 'C':
		if (!cpus_parse(&target->cpus, value))
			fail("bad CPU list '%s'; give numbers and rising ranges below %d, such as 0,2-5",
			     value, CPUS_MAX);
		target->some_cpus = true;
		target->whole_cpus = true;
		break;
	case 'a':
		target->whole_cpus = true;
		break;
	case 'i':
		target->no_inherit = true;
		break;
	default:
		add_pids(letter == 'p' ? &target->processes : &target->threads, letter, value);
	}
}

bool target_has_tasks(const struct target *target)
{
	return target->processes.nr || target->threads.nr;
}

bool target_is_command(const struct target *target)
{
	return !target->whole_cpus && !target->all_tasks && !target_has_tasks(target);
}

void target_finish(struct target *target, char **operands)
{
	target->command = *operands ? operands : NULL;
	if (target_has_tasks(target) && target->whole_cpus) {
		notice("-p and -t override -a and -C, as they do in perf");
		target->whole_cpus = false;
		target->some_cpus = false;
	}
	if (!target_has_tasks(target) && !target->command)
		target->whole_cpus = true;
}

static bool are_gone(const struct pid_list *list)
{
	for (size_t i = 0; i < list->nr; i++) {
		if (proc_is_alive(list->pids[i]))
			return false;
	}
	return true;
}

bool target_tasks_are_gone(const struct target *target)
{
	return target_has_tasks(target) && are_gone(&target->processes) &&
	       are_gone(&target->threads);
}

static void print_pids(FILE *file, const char *kind, const struct pid_list *list)
{
	if (!list->nr)
		return;
	fprintf(file, "%s id '", kind);
	for (size_t i = 0; i < list->nr; i++)
		fprintf(file, "%s%d", i ? "," : "", list->pids[i]);
	fputc('\'', file);
}

void target_print(FILE *file, const struct target *target)
{
	if (target_has_tasks(target)) {
		print_pids(file, "process", &target->processes);
		print_pids(file, target->processes.nr ? " and thread" : "thread", &target->threads);
		return;
	}

	fputc('\'', file);
	if (target->some_cpus) {
		fputs("CPU(s) ", file);
		cpus_print(file, &target->cpus);
	} else if (target->whole_cpus || target->all_tasks) {
		fputs("system wide", file);
	} else {
		for (char **word = target->command; *word; word++) {
			fputs(word == target->command ? "" : " ", file);
			text_print(file, *word, "");
		}
	}
	fputc('\'', file);
}

char *target_describe(const struct target *target)
{
	char *text;
	size_t size;
	FILE *file = check_memory(open_memstream(&text, &size));

	target_print(file, target);
	return check_memory(fclose(file) ? NULL : text);
}
