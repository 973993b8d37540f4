// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: cost TOOL [PATTERN]
 *
 * Runs, as root, each scenario whose name matches and that the machine has the CPUs for.
 */
#include <regex.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "scenario.h"

#define MOST_FILES 65536

void start_bystander(const struct tool *tool)
{
	int ready[2];
	char unused;

	check(pipe(ready), "pipe");
	if (!check(fork(), "fork")) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		start_new(tool, (struct request){ .only_sleeps = true });
		check(write(ready[1], "", 1), "write");
		pause();
	}
	close(ready[1]);
	if (read(ready[0], &unused, 1) != 1)
		errx(EXIT_FAILURE, "the bystander has failed");
	close(ready[0]);
}

static const struct tool *find_tool(const char *name)
{
	const struct tool *const tools[] = { &bare_tool, &floor_tool, &perf_tool, &pmuctl_tool };

	for (size_t i = 0; i < ARRAY_SIZE(tools); i++) {
		if (!strcmp(tools[i]->name, name))
			return tools[i];
	}
	errx(2, "there is no tool '%s'; try bare, floor, perf or pmuctl", name);
}

static bool can_run(const struct scenario *scenario, const struct tool *tool)
{
	if (tool == &perf_tool && !(scenario->tools & WITH_PERF))
		return false;
	if (tool == &floor_tool && !(scenario->tools & WITH_FLOOR))
		return false;
	return sysconf(_SC_NPROCESSORS_ONLN) >= scenario->least_cpus;
}

static void run(const struct scenario *scenario, const struct tool *tool)
{
	static struct laps laps = { .operations = 1 };
	pid_t child = (pid_t)check(fork(), "fork");

	if (!child) {
		scenario->run(tool, &laps, scenario->size);
		laps_print(&laps, scenario->name, tool->name);
		exit(EXIT_SUCCESS);
	}
	reap(child);
	sleep_ms(UNHOOK_MS);
}

int main(int argc, char **argv)
{
	const struct scenario *const lists[] = {
		sample_scenarios, switch_scenarios, call_scenarios, command_scenarios
	};
	const struct rlimit files = { MOST_FILES, MOST_FILES };
	const struct tool *tool;
	regex_t pattern;

	if (argc < 2 || argc > 3)
		errx(2, "usage: cost TOOL [PATTERN]");
	if (regcomp(&pattern, argv[2] ?: "", REG_EXTENDED | REG_NOSUB))
		errx(2, "'%s' is no regular expression", argv[2]);
	tool = find_tool(argv[1]);
	check(setrlimit(RLIMIT_NOFILE, &files), "setrlimit");

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
		for (const struct scenario *scenario = lists[i]; scenario->name; scenario++) {
			if (can_run(scenario, tool) &&
			    !regexec(&pattern, scenario->name, 0, NULL, 0))
				run(scenario, tool);
		}
	}
	regfree(&pattern);
	return 0;
}
