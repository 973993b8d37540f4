// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "live/window.h"
#include "util/memory.h"

#define STACK_HEAD offsetof(struct stack, task)

static void add_samples(struct event_profile *sum, const struct event_profile *part)
{
	sum->stacks.head_size = STACK_HEAD;
	for (size_t i = 0; i < part->stacks.nr; i++) {
		const struct stack *stack = part->stacks.items[i];
		size_t size = (const char *)&stack->frames[stack->depth] - (const char *)stack;
		struct stack *same = pool_get(&sum->stacks, &stack->task, size - STACK_HEAD);

		same->weight += stack->weight;
		same->nr_samples += stack->nr_samples;
	}
	sum->weight += part->weight;
	sum->nr_samples += part->nr_samples;
	sum->total_weight += part->total_weight;
	sum->nr_total += part->nr_total;
	sum->nr_lost += part->nr_lost;
	for (size_t end = 0; end < NR_CHAIN_ENDS; end++)
		sum->nr_by_end[end] += part->nr_by_end[end];
}

static void drop_oldest(struct window *window)
{
	struct interval *intervals = window->intervals;

	for (size_t i = 0; i < window->profile->nr_events; i++)
		pool_free(&intervals->events[i].stacks);
	free(intervals->events);
	memmove(intervals, intervals + 1, --window->nr * sizeof(*intervals));
}

void window_add(struct window *window, const struct tally *tally)
{
	const struct profile *profile = window->profile;
	struct event_profile *events = allocate(profile->nr_events, sizeof(*events));

	if (window->nr == window->length)
		drop_oldest(window);
	for (size_t i = 0; i < profile->nr_events; i++)
		add_samples(&events[i], &profile->events[i]);
	window->intervals[window->nr++] = (struct interval){ events, *tally };
}

struct event_profile window_sum(const struct window *window, size_t event)
{
	const struct event_profile *model = &window->profile->events[event];
	struct event_profile sum = { window->profile, model->name, model->has_chains };

	for (size_t i = 0; i < window->nr; i++)
		add_samples(&sum, &window->intervals[i].events[event]);
	return sum;
}

struct tally window_tally(const struct window *window)
{
	struct tally sum = {};

	for (size_t i = 0; i < window->nr; i++) {
		sum.duration += window->intervals[i].tally.duration;
		sum.nr_lost += window->intervals[i].tally.nr_lost;
		sum.nr_throttles += window->intervals[i].tally.nr_throttles;
	}
	return sum;
}

void window_clear(struct window *window)
{
	while (window->nr)
		drop_oldest(window);
}
