// SPDX-License-Identifier: GPL-2.0-only
/* The cost of whole commands, as a user types them. Their files are in the working directory. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "scenario.h"

#define WATCHDOG	"/proc/sys/kernel/nmi_watchdog"
#define MOST_WORDS	32
#define DEFAULT_RING_KIB 512

#define WORDS(...) ((const char *const []){ __VA_ARGS__, NULL })

/* The bare tool runs the program alone. */
static void run_under(const struct tool *tool, const char *const *options,
		      const char *const *program)
{
	const char *words[MOST_WORDS] = { tool->name };
	pid_t child = (pid_t)check(fork(), "fork");
	size_t nr = tool != &bare_tool;

	if (child) {
		reap(child);
		return;
	}
	while (tool != &bare_tool && *options)
		words[nr++] = *options++;
	while (*program)
		words[nr++] = *program++;
	check(dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO), "/dev/null");
	check(execvp(words[0], (char *const *)words), words[0]);
}

/* The watchdog is on, as it is for most users. Not every machine has one. */
static void run_laps(const struct tool *tool, struct laps *laps, const char *const *options,
		     const char *const *program)
{
	bool has_watchdog = !access(WATCHDOG, W_OK) && !system("echo 1 2>&- >" WATCHDOG);

	laps->sleeps = true;
	for_laps(laps, 3) {
		run_under(tool, options, program);
		sleep_ms(UNHOOK_MS);
	}
	if (has_watchdog)
		write_file(WATCHDOG, "0");
}

static uint64_t number_from(const char *command)
{
	FILE *output = popen(command, "re");
	char line[64] = "";

	if (!output || !fgets(line, sizeof(line), output) || pclose(output))
		errx(EXIT_FAILURE, "no number came from: %s", command);
	return strtoull(line, NULL, 10);
}

static void stat_true(const struct tool *tool, struct laps *laps, unsigned int unused)
{
	run_laps(tool, laps,
		 WORDS("stat", "-x,", "-o", "counts", "-e",
		       "task-clock,context-switches,cpu-migrations,page-faults,cycles,instructions:u",
		       "--"),
		 WORDS("/bin/true"));
	if (tool != &bare_tool)
		laps->count = number_from("grep instructions counts");
}

static void record_sqlite(const struct tool *tool, struct laps *laps, unsigned int unused)
{
	run_laps(tool, laps,
		 WORDS("record", "-g", "-e", "cycles", "-F", "4000", "-o", "samples", "--"),
		 WORDS("sqlite3", ":memory:", "create table w(word text)",
		       ".import /usr/share/dict/words w", "select count(distinct word) from w"));
	if (tool != &bare_tool)
		laps->nr_samples = number_from("perf script -G -F comm -i samples | grep -c sqlite3");
}

static void keep_busy(int cpu)
{
	if (check(fork(), "fork"))
		return;
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	move_to(cpu);
	spin(UINT64_MAX);
}

/* The count is of the samples that were lost, and the bytes are those beside the rings. */
static void record_all_cpus(const struct tool *tool, struct laps *laps, unsigned int seconds)
{
	long nr_cpus = sysconf(_SC_NPROCESSORS_ONLN);
	struct rusage children;
	char duration[16];

	if (tool == &bare_tool)
		exit(EXIT_SUCCESS);
	for (int cpu = 0; cpu < nr_cpus; cpu++)
		keep_busy(cpu);
	snprintf(duration, sizeof(duration), "%u", seconds);
	check(freopen("summary", "w", stderr) ? 0 : -1, "summary");
	for_laps(laps, 1)
		run_under(tool, WORDS("record", "-a", "-g", "-F", "10000", "-o", "samples", "--"),
			  WORDS("sleep", duration));
	getrusage(RUSAGE_CHILDREN, &children);
	laps->bytes = 1024 * (children.ru_maxrss - nr_cpus * DEFAULT_RING_KIB);
	laps->nr_samples = number_from("sed -n 's/.*wrote //p' summary");
	laps->count = number_from("sed -n 's/.*wrote .*(//p' summary");
}

const struct scenario command_scenarios[] = {
	{ "stat", stat_true, 0, WITH_PERF },
	{ "record", record_sqlite, 0, WITH_PERF },
	{ "all-cpus-1s", record_all_cpus, 1 },
	{ "all-cpus-5s", record_all_cpus, 5 },
	{}
};
