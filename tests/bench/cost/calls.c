// SPDX-License-Identifier: GPL-2.0-only
/* The cost of what a program asks for. */
#include <unistd.h>

#include "scenario.h"

#define BATCH		100
#define NR_BATCHES	9

static uint64_t count_a_loop(const struct tool *tool, void *events)
{
	uint64_t before = read_group(tool, events);

	spin(PROOF_TURNS);
	return read_group(tool, events) - before;
}

static void read_by_call(const struct tool *tool, struct laps *laps, unsigned int unused)
{
	void *events = start_new(tool, (struct request){});
	uint64_t counts[GROUP_SIZE];

	take_a_cpu();
	for_laps(laps, MOST_LAPS)
		tool->read(events, counts);
	laps->count = count_a_loop(tool, events);
}

static void read_directly(const struct tool *tool, struct laps *laps, unsigned int unused)
{
	void *events = start_new(tool, (struct request){ .direct = true });
	uint64_t counts[GROUP_SIZE] = {}, before;

	take_a_cpu();
	for_laps(laps, MOST_LAPS)
		tool->read_directly(events, counts);
	before = counts[0];
	spin(100 * PROOF_TURNS);
	tool->read_directly(events, counts);
	laps->count = counts[0] - before;
}

static void toggle(const struct tool *tool, struct laps *laps, unsigned int nr_beside)
{
	void *events = start_new(tool, (struct request){});

	if (nr_beside)
		start_new(tool, (struct request){ EVENTS_SOFTWARE, nr_beside / GROUP_SIZE });
	take_a_cpu();
	for_laps(laps, MOST_LAPS) {
		tool->stop(events);
		tool->start(events);
	}
	laps->count = count_a_loop(tool, events);
	tool->stop(events);
	laps->count += count_a_loop(tool, events);
}

static void open_and_close(const struct tool *tool, struct laps *laps, unsigned int unused)
{
	const struct request request = {};

	start_bystander(tool);
	take_a_cpu();
	laps->sleeps = true;
	laps->operations = BATCH;
	for_laps(laps, NR_BATCHES) {
		for (int i = 0; i < BATCH; i++)
			tool->close(tool->open(&request));
		sleep_ms(SETTLE_MS);
	}
	laps->count = count_a_loop(tool, start_new(tool, request));
}

static void fork_one(uint64_t turns)
{
	pid_t child = (pid_t)check(fork(), "fork");

	if (!child) {
		spin(turns);
		_exit(EXIT_SUCCESS);
	}
	reap(child);
}

static void fork_and_exit(const struct tool *tool, struct laps *laps, unsigned int unused)
{
	void *events = start_new(tool, (struct request){ .inherit = true });

	take_a_cpu();
	laps->sleeps = true;
	laps->operations = BATCH;
	for_laps(laps, NR_BATCHES) {
		for (int i = 0; i < BATCH; i++)
			fork_one(1);
		sleep_ms(SETTLE_MS);
	}
	laps->count = read_group(tool, events);
	fork_one(PROOF_TURNS);
	laps->count = read_group(tool, events) - laps->count;
}

static uint64_t live_once(const struct tool *tool, struct request request, uint64_t *counts,
			  uint64_t turns)
{
	void *events = start_new(tool, request);
	uint64_t count;

	spin(turns);
	count = tool->read(events, counts);
	tool->stop(events);
	tool->close(events);
	return count;
}

static void live_on_cpus(const struct tool *tool, struct laps *laps, unsigned int nr_events,
			 unsigned int nr_cpus)
{
	struct request request = { .nr_groups = nr_events / GROUP_SIZE, .nr_cpus = nr_cpus };
	uint64_t *counts = allocate_shared(sizeof(*counts) * nr_events * nr_cpus);

	take_a_cpu();
	laps->sleeps = true;
	for_laps(laps, 3) {
		live_once(tool, request, counts, 1);
		sleep_ms(SETTLE_MS);
	}
	laps->count = live_once(tool, request, counts, 50 * PROOF_TURNS);
}

static void live_on_eight(const struct tool *tool, struct laps *laps, unsigned int nr_events)
{
	live_on_cpus(tool, laps, nr_events, 8);
}

static void live_on_two(const struct tool *tool, struct laps *laps, unsigned int nr_events)
{
	live_on_cpus(tool, laps, nr_events, 2);
}

const struct scenario call_scenarios[] = {
	{ "read", read_by_call, 0, WITH_BOTH },
	{ "read-direct", read_directly, 0, WITH_PERF },
	{ "toggle", toggle, 0, WITH_BOTH },
	{ "toggle-beside-1000", toggle, 1000 },
	{ "open", open_and_close, 0, WITH_BOTH },
	{ "fork", fork_and_exit, 0, WITH_PERF },
	{ "many-700x8", live_on_eight, 700, WITH_PERF, 8 },
	{ "many-2800x8", live_on_eight, 2800, 0, 8 },
	{ "many-700x2", live_on_two, 700, 0, 8 },
	{}
};
