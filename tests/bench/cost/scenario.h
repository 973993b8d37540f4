/* SPDX-License-Identifier: GPL-2.0-only */
/* A scenario does one operation again and again, with any tool, in a process of its own. */
#ifndef COST_SCENARIO_H
#define COST_SCENARIO_H

#include "laps.h"
#include "support.h"
#include "tool.h"

/* It lets what was put off, such as freeing by RCU, fall inside a lap. */
#define SETTLE_MS	200
/* perf takes its hooks out a second after their last use. */
#define UNHOOK_MS	(1000 + SETTLE_MS)
/* Of the loop that shows whether a tool has counted. */
#define PROOF_TURNS	100000UL

struct scenario {
	const char *name;
	void (*run)(const struct tool *tool, struct laps *laps, unsigned int size);
	unsigned int size;
	/* Beside bare and pmuctl, which have them all */
	enum { WITH_PERF = 1, WITH_FLOOR = 2, WITH_BOTH = 3 } tools;
	unsigned int least_cpus;
};

/* Each ends with an empty one. */
extern const struct scenario call_scenarios[], command_scenarios[], sample_scenarios[],
	switch_scenarios[];

static inline void *start_new(const struct tool *tool, struct request request)
{
	void *events = tool->open(&request);

	tool->start(events);
	return events;
}

static inline uint64_t read_group(const struct tool *tool, void *events)
{
	uint64_t counts[GROUP_SIZE];

	return tool->read(events, counts);
}

/* A child that has a group of its own, and sleeps until the caller ends. */
void start_bystander(const struct tool *tool);

#endif
