// SPDX-License-Identifier: GPL-2.0-only
/* The cost of a sample, without its reader's. */
#include "scenario.h"

#define PERIOD		64000
#define LAP_TURNS	(10 * PERIOD / TURN)
#define NR_LAPS		200

static __attribute__((noinline)) void run_laps(struct laps *laps)
{
	for_laps(laps, NR_LAPS)
		spin(LAP_TURNS);
}

/* NOLINTNEXTLINE(misc-no-recursion): that is its job */
static __attribute__((noinline)) void descend(struct laps *laps, unsigned int nr_frames)
{
	if (nr_frames > 1)
		descend(laps, nr_frames - 1);
	else
		run_laps(laps);
}

static void sample(const struct tool *tool, struct laps *laps, unsigned int depth)
{
	struct request request = { EVENTS_SAMPLED, .period = PERIOD, .chain_depth = depth };
	struct samples samples;
	void *events;

	take_a_cpu();
	events = start_new(tool, request);
	/* The chains end in our own frames: those of libc differ between machines. */
	descend(laps, depth);
	tool->stop(events);
	samples = tool->take_samples(events);
	laps->nr_samples = samples.nr;
	laps->nr_addresses = samples.nr_addresses;
	laps->operations = (double)samples.nr / NR_LAPS;
}

/* It turns a machine's times into cycles. */
static void count_cycles(const struct tool *tool, struct laps *laps, unsigned int unused)
{
	uint64_t counts[GROUP_SIZE] = {};
	void *events;

	take_a_cpu();
	events = start_new(tool, (struct request){ EVENTS_OTHER });
	for_laps(laps, NR_LAPS)
		spin(LAP_TURNS);
	tool->read(events, counts);
	laps->count = counts[1];
}

const struct scenario sample_scenarios[] = {
	{ "cycles", count_cycles, 0, WITH_PERF },
	{ "sample", sample, 0, WITH_BOTH },
	{ "sample-chain", sample, 16, WITH_PERF },
	{}
};
