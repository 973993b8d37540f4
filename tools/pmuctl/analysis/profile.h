/* SPDX-License-Identifier: GPL-2.0-only */
/* Samples, summed by their stacks. */
#ifndef PMUCTL_ANALYSIS_PROFILE_H
#define PMUCTL_ANALYSIS_PROFILE_H

#include "analysis/frames.h"
#include "analysis/keys.h"

/* The fields that no key asks for are zero, but for the command. It has no padding. */
struct task {
	const char *command;
	uint32_t pid, tid;
	uint64_t cpu;
};

struct stack {
	uint64_t weight;
	uint64_t nr_samples;
	struct task task;
	size_t depth;			/* at least 1 */
	const struct frame *frames[];	/* innermost first */
};

struct event_profile {
	struct profile *profile;
	const char *name;
	bool has_chains, is_wanted;
	struct pool stacks;		/* its items are struct stack */
	uint64_t weight, nr_samples;	/* in the stacks */
	/* With those that are filtered out by task or code, but not by CPU or time */
	uint64_t total_weight, nr_total;
	uint64_t nr_by_end[NR_CHAIN_ENDS];
	uint64_t nr_lost;
	uint64_t nr_lost_in_totals;
};

struct profile_options {
	struct keys keys;
	struct filter filter;
	struct names_options names;
	bool no_inline;
	bool no_chains;			/* only the samples' own addresses matter */
	bool filter_callers;		/* code that a filter wants may be anywhere in the stack */
	size_t max_stack;		/* or 0 */
};

/* It must not move once it is initialised. */
struct profile {
	const struct profile_options *options;
	const struct recorded_events *recorded;
	struct machine machine;
	struct frames frames;
	struct event_profile *events;
	size_t nr_events;
	uint64_t lost_sideband, nr_throttles;
	uint64_t nr_unmapped_in_kernel;

	/* Room for one sample */
	struct task task_mask;
	struct chain *chain;
	struct stack *draft;
};

/* recording is NULL for live records. The events and the options must outlast it. */
void profile_init(struct profile *profile, const struct recorded_events *events,
		  const struct recording *recording, const struct profile_options *options);
/* A record_handler for any record; its context is the profile. */
void profile_add(const struct record *record, void *context);
/* Call it after a recording's last record. */
void profile_settle_losses(struct profile *profile);
/* Initialises it, and adds all of a recording. */
void profile_load(struct profile *profile, const struct recording *recording,
		  const struct profile_options *options);
/* Drops the samples and the losses, and keeps the tasks, mappings and names. */
void profile_clear(struct profile *profile);
void profile_free(struct profile *profile);

/* The position of the frame that the stack's own weight goes to. */
size_t profile_self(const struct profile *profile, const struct stack *stack);
/* How many chains are known to be cut short. */
uint64_t profile_nr_cut(const struct event_profile *event);

#endif
