// SPDX-License-Identifier: GPL-2.0-only
/* Notices a thread that stays in one step, and a run that goes nowhere or does not end. */
#include <stdio.h>

#include "actor.h"
#include "hang.h"

/* Below the kernel's own 120 s for a hung task, which sees no killable sleep. */
#define PATIENCE_S	100

struct progress {
	uint64_t value;
	time_t since;
};

time_t seconds_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec;
}

static bool stands_still(struct progress *progress, uint64_t value, time_t now)
{
	if (progress->value != value || !progress->since)
		*progress = (struct progress){ value, now };
	return now - progress->since > PATIENCE_S;
}

static void print_stack(const struct thread *thread)
{
	char text[256];
	FILE *file;

	snprintf(text, sizeof(text), "/proc/%d/stack", thread->tid);
	file = fopen(text, "r");
	if (!file)
		return;
	fprintf(stderr, "%s, thread %d, in %s:\n", thread->actor->role->name, thread->tid,
		thread->doing ?: "a pause");
	while (fgets(text, sizeof(text), file))
		fprintf(stderr, "  %s", text);
	fclose(file);
}

/* The one that is noticed may only be waiting for the culprit, so all are shown. */
static _Noreturn void report(const char *who, const char *doing)
{
	board->ending = true;
	for (unsigned int i = 0; i < board->nr_actors; i++) {
		for (unsigned int n = 0; n < MOST_THREADS; n++) {
			const struct thread *thread = &board->actors[i].threads[n];

			if (thread->doing || thread->actor->role->is_mortal)
				print_stack(thread);
		}
	}
	end_pauses(UINT64_MAX);
	fail("hang: %s has been in %s for %d s", who, doing, PATIENCE_S);
}

void look_for_hangs(void)
{
	static struct progress threads[MOST_ACTORS][MOST_THREADS], all;
	time_t now = seconds_now();

	for (unsigned int i = 0; i < board->nr_actors; i++) {
		const struct actor *actor = &board->actors[i];

		for (unsigned int n = 0; n < MOST_THREADS; n++) {
			const struct thread *thread = &actor->threads[n];
			const char *doing = actor->pid ? thread->doing : NULL;
			uint64_t step = thread->stream << 32 | thread->nr_steps;

			if (stands_still(&threads[i][n], doing ? step : (uint64_t)now, now))
				report(actor->role->name, doing);
		}
	}
	if (stands_still(&all, tally_total(), now))
		report("the run", board->ending ? "its end" : "a standstill");
}
