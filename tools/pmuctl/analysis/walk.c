// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/walk.h"
#include "unwind/unwind.h"

static bool has_thread_start(const struct stack *stack)
{
	for (size_t i = stack->depth; i--;) {
		if (stack->frames[i]->starts_thread)
			return true;
	}
	return false;
}

static bool is_c_library(const struct frame *frame)
{
	const char *name = frame_object(frame);

	return !strncmp(name, "libc.so", 7) || !strncmp(name, "libc-", 5) ||
	       !strncmp(name, "libpthread", 10) || !strncmp(name, "ld-", 3);
}

enum chain_end walk_judge(struct profile *profile, const struct record *sample, size_t nr_steps)
{
	const struct perf_event_attr *attr = &profile->recorded->events[sample->event].attr;
	const struct stack *stack = profile->draft;
	const struct frame *last = stack->frames[stack->depth - 1];
	const struct step *step = &profile->chain->steps[nr_steps - 1];
	struct machine *machine = &profile->machine;
	bool went_astray = nr_steps < profile->chain->nr;

	if (profile->chain->end == CHAIN_TOO_DEEP && !went_astray)
		return last->starts_thread ? CHAIN_WHOLE : CHAIN_TOO_DEEP;
	if (last->in_kernel || attr->exclude_callchain_user || has_thread_start(stack))
		return CHAIN_WHOLE;
	if (unwind_is_outermost(machine->unwinder, machine_maps(machine, sample->pid),
				step->address - step->is_return))
		return CHAIN_WHOLE;
	/* The C library may start a thread with anything in the frame pointer. */
	if (last->function || !step->is_return || (went_astray && !is_c_library(last)))
		return CHAIN_NO_FRAME_POINTER;
	return CHAIN_UNKNOWN;
}
