// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "analysis/profile.h"
#include "analysis/walk.h"
#include "util/memory.h"
#include "util/progress.h"

#define STACK_MAX	(2UL * CHAIN_MAX)	/* with inlined frames */
#define STACK_HEAD	offsetof(struct stack, task)

static size_t stack_size(size_t depth)
{
	return sizeof(struct stack) + depth * sizeof(struct frame *);
}

void profile_init(struct profile *profile, const struct recorded_events *events,
		  const struct recording *recording, const struct profile_options *options)
{
	const struct keys *keys = &options->keys;

	*profile = (struct profile){
		.options = options,
		.recorded = events,
		.events = allocate(events->nr, sizeof(*profile->events)),
		.nr_events = events->nr,
		.task_mask = {
			.pid = keys_have(keys, SORT_PID) || keys_have(keys, SORT_TID) ? NO_ID : 0,
			.tid = keys_have(keys, SORT_TID) ? NO_ID : 0,
			.cpu = keys_have(keys, SORT_CPU) ? NO_ID : 0,
		},
		.chain = allocate(1, sizeof(*profile->chain)),
		.draft = allocate(1, stack_size(STACK_MAX)),
	};
	machine_init(&profile->machine, recording, &options->names);
	frames_init(&profile->frames, profile->machine.names, &options->filter,
		    keys_have(keys, SORT_SRCLINE));
	profile_clear(profile);
}

void profile_clear(struct profile *profile)
{
	for (size_t i = 0; i < profile->nr_events; i++) {
		const struct recorded_event *recorded = &profile->recorded->events[i];

		pool_free(&profile->events[i].stacks);
		profile->events[i] = (struct event_profile){
			.profile = profile,
			.name = recorded->name,
			.has_chains = chain_is_recorded(&recorded->attr) &&
				      !profile->options->no_chains,
			.is_wanted = !event_is_dummy(&recorded->attr) &&
				     filter_takes_event(&profile->options->filter, recorded->name),
			.stacks = { STACK_HEAD },
		};
	}
	profile->lost_sideband = 0;
	profile->nr_throttles = 0;
	profile->nr_unmapped_in_kernel = 0;
}

/* Returns how many steps it took: a caller outside all code ends a chain. */
static size_t name_steps(struct profile *profile, const struct record *sample, bool expand)
{
	static const struct maps none;
	const struct maps *user_maps = record_mode(sample) <= PERF_RECORD_MISC_USER ?
				       machine_maps(&profile->machine, sample->pid) : &none;
	const struct chain *chain = profile->chain;
	struct stack *stack = profile->draft;
	const struct map *map = NULL;

	stack->depth = 0;
	for (size_t i = 0; i < chain->nr; i++) {
		const struct step *step = &chain->steps[i];
		uint64_t address = step->address - step->is_return;
		const struct spot *spot;

		if (!map || !map_has(map, address) || step->in_kernel != step[-1].in_kernel)
			map = maps_find(step->in_kernel ? &profile->machine.kernel_maps : user_maps,
					address);
		if (!map && step->is_return && !step->in_kernel && user_maps->nr)
			return i;
		spot = frames_at(&profile->frames, map, step, expand);
		for (size_t j = 0; j < spot->nr && stack->depth < STACK_MAX; j++)
			stack->frames[stack->depth++] = spot->frames[j];
	}
	return chain->nr;
}

/* Fills in the draft's frames. */
static enum chain_end draft_stack(struct profile *profile, const struct record *sample)
{
	const struct perf_event_attr *attr = &profile->recorded->events[sample->event].attr;
	const struct profile_options *options = profile->options;
	struct chain *chain = profile->chain;
	enum chain_end end;
	size_t nr_steps;

	if (!profile->events[sample->event].has_chains) {
		chain_begin(chain, sample);
		name_steps(profile, sample, false);
		return CHAIN_WHOLE;
	}

	chain_read(chain, &profile->machine, attr, sample);
	nr_steps = name_steps(profile, sample, !options->no_inline);
	end = chain_is_unwound(attr) ? chain->end : walk_judge(profile, sample, nr_steps);
	if (options->max_stack && options->max_stack < nr_steps) {
		chain->nr = options->max_stack;
		name_steps(profile, sample, !options->no_inline);
	}
	return end;
}

size_t profile_self(const struct profile *profile, const struct stack *stack)
{
	size_t at = 0;

	/* As in perf, a function answers for what is inlined in it, but lines are their own. */
	while (!profile->frames.by_line && at + 1 < stack->depth && stack->frames[at]->inlined)
		at++;
	return at;
}

uint64_t profile_nr_cut(const struct event_profile *event)
{
	return event->nr_samples - event->nr_by_end[CHAIN_WHOLE] - event->nr_by_end[CHAIN_UNKNOWN];
}

static bool is_wanted(const struct profile *profile, const struct stack *stack)
{
	for (size_t i = 0; profile->options->filter_callers && i < stack->depth; i++) {
		if (stack->frames[i]->is_wanted)
			return true;
	}
	return stack->frames[profile_self(profile, stack)]->is_wanted;
}

static void add_sample(struct profile *profile, const struct record *sample)
{
	struct event_profile *event = &profile->events[sample->event];
	const struct filter *filter = &profile->options->filter;
	const struct task *mask = &profile->task_mask;
	struct stack *draft = profile->draft, *stack;
	enum chain_end end;

	if (!event->is_wanted || !filter_takes_moment(filter, profile->machine.recording, sample))
		return;
	event->total_weight += sample->weight;
	event->nr_total++;
	draft->task = (struct task){
		machine_command(&profile->machine, sample->tid),
		sample->pid & mask->pid, sample->tid & mask->tid, sample->cpu & mask->cpu,
	};
	if (!filter_takes_task(filter, sample, draft->task.command))
		return;
	end = draft_stack(profile, sample);
	if (!is_wanted(profile, draft))
		return;

	stack = pool_get(&event->stacks, &draft->task, stack_size(draft->depth) - STACK_HEAD);
	stack->weight += sample->weight;
	stack->nr_samples++;
	event->weight += sample->weight;
	event->nr_samples++;
	event->nr_by_end[end]++;
	profile->nr_unmapped_in_kernel += draft->frames[0]->in_kernel && !draft->frames[0]->object;
}

void profile_add(const struct record *record, void *context)
{
	struct profile *profile = context;
	struct event_profile *event = &profile->events[record->event];
	struct cursor body = record->body;

	switch (record->header.type) {
	case PERF_RECORD_SAMPLE:
		add_sample(profile, record);
		break;
	case PERF_RECORD_LOST:
		if (cursor_u64(&body))
			event->nr_lost += cursor_u64(&body);
		else
			profile->lost_sideband += cursor_u64(&body);
		break;
	case PERF_RECORD_LOST_SAMPLES:
		if (!(record->header.misc & MISC_LOST_TO_FILTER))
			event->nr_lost_in_totals += cursor_u64(&body);
		break;
	case PERF_RECORD_THROTTLE:
		profile->nr_throttles++;
		break;
	default:
		machine_apply(&profile->machine, record);
	}
}

/*
 * The totals, which only a finished recording has, cover the same losses as the
 * LOST records, and say better whose they were.
 */
void profile_settle_losses(struct profile *profile)
{
	uint64_t in_records = 0, in_totals = 0;

	for (size_t i = 0; i < profile->nr_events; i++) {
		in_records += profile->events[i].nr_lost;
		in_totals += profile->events[i].nr_lost_in_totals;
	}
	for (size_t i = 0; i < profile->nr_events; i++) {
		const struct perf_event_attr *attr = &profile->recorded->events[i].attr;
		struct event_profile *event = &profile->events[i];

		if (in_totals >= in_records)
			event->nr_lost = event->nr_lost_in_totals;
		if (event_is_dummy(attr)) {
			profile->lost_sideband += event->nr_lost;
			event->nr_lost = 0;
		}
	}
}

void profile_load(struct profile *profile, const struct recording *recording,
		  const struct profile_options *options)
{
	profile_init(profile, &recording->events, recording, options);
	progress_begin("reading", recording->path);
	replay_run(&recording->replay, profile_add, profile);
	progress_end();
	profile_settle_losses(profile);
}

void profile_free(struct profile *profile)
{
	for (size_t i = 0; i < profile->nr_events; i++)
		pool_free(&profile->events[i].stacks);
	free(profile->events);
	free(profile->chain);
	free(profile->draft);
	frames_free(&profile->frames);
	machine_free(&profile->machine);
}
