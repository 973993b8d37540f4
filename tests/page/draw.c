// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: draw TITLE [CAVEAT]... <STACKS >PAGE
 *
 * Draws stacks that no program need have had. Tabs part a line's fields, which
 * are "event NAME", or "WEIGHT SAMPLES COMMAND FRAME...", outermost first. A frame
 * begins with a letter: u for user mode, k for the kernel, i if it is inlined,
 * or x if only its place follows.
 */
#include <stdlib.h>
#include <string.h>

#include "output/flamegraph.h"
#include "util/memory.h"

#define STACK_HEAD offsetof(struct stack, task)

static struct pool strings, frames;

static const struct frame *get_frame(const char *word)
{
	static const struct object program = { .name = "program" }, kernel = { .name = "vmlinux" };
	struct frame frame = {
		.object = *word == 'k' ? &kernel : &program,
		.function = *word == 'x' ? NULL : pool_string(&strings, word + 1),
		.place = *word == 'x' ? strtoull(word + 1, NULL, 16) : 0,
		.in_kernel = *word == 'k',
		.inlined = *word == 'i',
	};

	return pool_get(&frames, &frame, sizeof(frame));
}

static void add_stack(struct event_profile *event, char *line)
{
	struct stack *draft = allocate(1, sizeof(*draft) + strlen(line) * sizeof(void *)), *stack;
	uint64_t weight = strtoull(strsep(&line, "\t"), NULL, 10);
	uint64_t nr_samples = strtoull(strsep(&line, "\t"), NULL, 10);

	for (char *tab; (tab = strrchr(line, '\t')); *tab = '\0')
		draft->frames[draft->depth++] = get_frame(tab + 1);
	draft->task.command = pool_string(&strings, line);
	stack = pool_get(&event->stacks, &draft->task,
			 (char *)&draft->frames[draft->depth] - (char *)&draft->task);
	stack->weight += weight;
	stack->nr_samples += nr_samples;
	event->weight += weight;
	event->nr_samples += nr_samples;
	event->total_weight += weight;
	event->nr_total += nr_samples;
	free(draft);
}

int main(int argc, char **argv)
{
	static struct profile profile;
	struct words caveats = { argv + 2, argc - 2 };
	char *line = NULL;
	size_t capacity;

	while (getline(&line, &capacity, stdin) > 0) {
		line[strcspn(line, "\n")] = '\0';
		if (strncmp(line, "event\t", strlen("event\t")) == 0) {
			profile.events = grow(profile.events, profile.nr_events,
					      sizeof(*profile.events));
			profile.events[profile.nr_events++] = (struct event_profile){
				.name = pool_string(&strings, line + strlen("event\t")),
				.stacks = { STACK_HEAD },
			};
		} else if (profile.nr_events) {
			add_stack(&profile.events[profile.nr_events - 1], line);
		}
	}
	free(line);
	flamegraph_write(stdout, &profile, argv[1], &caveats);
	return 0;
}
