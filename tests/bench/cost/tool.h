/* SPDX-License-Identifier: GPL-2.0-only */
/* One way to ask each tool for the same thing, so that each scenario is written once. */
#ifndef COST_TOOL_H
#define COST_TOOL_H

#include <stdbool.h>
#include <stdint.h>

#define GROUP_SIZE	4
#define RING_PAGES	256

enum kind {
	EVENTS_USUAL,		/* groups of instructions and cycles, in each mode */
	EVENTS_OTHER,		/* those of the usual, with the modes together */
	EVENTS_SOFTWARE,	/* groups of clocks */
	EVENTS_SAMPLED,		/* cycles in user mode, alone */
};

struct request {
	enum kind kind;
	unsigned int nr_groups;		/* 0 means 1 */
	unsigned int nr_cpus;		/* the first so many; with 0, the calling thread */
	const char *cgroup;		/* its directory, for some CPUs */
	bool only_sleeps;
	bool inherit;
	bool by_thread;
	bool direct;
	unsigned int chain_depth;	/* or 0 for none */
	uint64_t period;
};

/* As perf numbers it. */
struct event {
	uint32_t type;
	uint64_t config;
	bool in_user;
	bool in_kernel;
};

struct samples {
	uint64_t nr;
	uint64_t nr_addresses;		/* in their chains */
};

/* Each function ends the program if it fails. Those that a tool lacks are NULL. */
struct tool {
	const char *name;
	/* The events are stopped. */
	void *(*open)(const struct request *request);
	void (*close)(void *events);
	void (*start)(void *events);
	void (*stop)(void *events);
	/* counts has room for each event on each CPU. Returns the sum of the groups' first. */
	uint64_t (*read)(void *events, uint64_t *counts);
	void (*read_directly)(void *events, uint64_t counts[GROUP_SIZE]);
	struct samples (*take_samples)(void *events);
};

extern const struct tool bare_tool, floor_tool, perf_tool, pmuctl_tool;

unsigned int request_group_size(const struct request *request);
unsigned int request_nr_events(const struct request *request);
struct event request_event(const struct request *request, unsigned int index);

/* Adds up the samples among records that both tools lay out alike. */
struct samples count_samples(const struct request *request, const void *records, uint64_t size);

#endif
