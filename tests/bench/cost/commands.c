// SPDX-License-Identifier: GPL-2.0-only
/* The cost of whole commands, as a user types them. Their files are in the working directory. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "scenario.h"

#define WATCHDOG	"/proc/sys/kernel/nmi_watchdog"
#define MOST_WORDS	32
/* The default ring is mapped twice, and resident memory counts its pages twice. */
#define MAPPED_RING_KIB	(2L * 512)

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

/* The watchdog is on, as for most users, unless the PMU is held. Not every machine has one. */
static void run_laps(const struct tool *tool, struct laps *laps, bool is_held,
		     const char *const *options, const char *const *program)
{
	bool has_watchdog = !is_held && !access(WATCHDOG, W_OK) &&
			    !system("echo 1 2>&- >" WATCHDOG);

	if (is_held)
		start_bystander(tool);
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

static void stat_true(const struct tool *tool, struct laps *laps, unsigned int is_held)
{
	run_laps(tool, laps, is_held,
		 WORDS("stat", "-x,", "-o", "counts", "-e",
		       "task-clock,context-switches,cpu-migrations,page-faults,cycles,instructions:u",
		       "--"),
		 WORDS("/bin/true"));
	if (tool != &bare_tool)
		laps->count = number_from("grep instructions counts");
}

static void record_sqlite(const struct tool *tool, struct laps *laps, unsigned int unused)
{
	run_laps(tool, laps, false,
		 WORDS("record", "-g", "-e", "cycles", "-F", "4000", "-o", "samples", "--"),
		 WORDS("sqlite3", ":memory:", "create table w(word text)",
		       ".import /usr/share/dict/words w", "select count(distinct word) from w"));
	if (tool != &bare_tool)
		laps->nr_samples = number_from("perf script -G -F comm -i samples | grep -c sqlite3");
}

/* The count is of the samples that were lost, and the bytes are those beside the rings. */
static void record_all_cpus(const struct tool *tool, struct laps *laps, unsigned int seconds,
			    const char *event)
{
	long nr_cpus = sysconf(_SC_NPROCESSORS_ONLN);
	struct rusage children;
	char spinners[160];

	if (tool == &bare_tool)
		exit(EXIT_SUCCESS);
	snprintf(spinners, sizeof(spinners),
		 "for cpu in $(seq 0 %ld); do timeout %u taskset -c $cpu sh -c 'while :; do :; done' & done; wait",
		 nr_cpus - 1, seconds);
	check(freopen("summary", "w", stderr) ? 0 : -1, "summary");
	for_laps(laps, 1)
		run_under(tool, WORDS("record", "-a", "-g", "-e", event, "-F", "10000", "-o",
				      "samples", "--"), WORDS("sh", "-c", spinners));
	getrusage(RUSAGE_CHILDREN, &children);
	laps->operations = 10000.0 * seconds * (double)nr_cpus;
	laps->bytes = 1024 * (children.ru_maxrss - nr_cpus * MAPPED_RING_KIB);
	laps->nr_samples = number_from("sed -n 's/.*wrote //p' summary");
	laps->count = number_from("sed -n 's/.*wrote .*(//p' summary");
}

static void record_cycles(const struct tool *tool, struct laps *laps, unsigned int seconds)
{
	record_all_cpus(tool, laps, seconds, "cycles");
}

static void record_clocks(const struct tool *tool, struct laps *laps, unsigned int seconds)
{
	record_all_cpus(tool, laps, seconds, "cpu-clock");
}

const struct scenario command_scenarios[] = {
	{ "stat", stat_true, false, WITH_PERF },
	{ "stat-held", stat_true, true, WITH_PERF },
	{ "record", record_sqlite, 0, WITH_PERF },
	{ "busy-1s", record_cycles, 1 },
	{ "busy-16s", record_cycles, 16 },
	{ "all-clocks-1s", record_clocks, 1 },
	{}
};
