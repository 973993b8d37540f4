// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <unistd.h>

#include "measure/refusal.h"
#include "stat/runs.h"
#include "stat/ticker.h"
#include "util/memory.h"

/* The events of one run. */
struct selection {
	size_t *indices;
	size_t nr;
};

static void select_set(struct selection *selection, const struct runs *runs, size_t set)
{
	size_t nr_events = runs->session->events.nr;

	*selection = (struct selection){ allocate(nr_events, sizeof(*selection->indices)) };
	for (size_t i = 0; i < nr_events; i++) {
		if (runs->sets->of[i] == set)
			selection->indices[selection->nr++] = i;
	}
}

/* The module has taken these events before, so there is no refusal to get round. */
static void configure_again(const struct runs *runs, const struct selection *selection)
{
	const struct event_list *list = &runs->session->events;
	struct pmuctl_event *events = allocate(selection->nr, sizeof(*events));
	struct pmuctl_config config = *runs->config;
	const struct pmuctl_refusal *refusal = &config.refusal;
	int err;

	for (size_t i = 0; i < selection->nr; i++)
		events[i] = list->events[selection->indices[i]];
	config.events = (uintptr_t)events;
	config.nr_events = selection->nr;
	err = pmuctl_configure(runs->session->device.monitor, &config);
	free(events);
	if (refusal->reason)
		fail("%s", refusal_explain(refusal, refusal->index == PMUCTL_NO_INDEX ? NULL :
					   list->labels[selection->indices[refusal->index]].name));
	device_expect(err, "configure the events");
}

static uint64_t count_to_the_end(const struct runs *runs, const struct selection *selection)
{
	struct session *session = runs->session;
	struct stat_reading reading;

	session_start(session);
	while (session_wait(session))
		;
	session_stop(session);
	stat_reading_init(&reading, &session->device, runs->tally->counts.split, selection->nr);
	stat_reading_take(&reading, &session->device);
	tally_add(runs->tally, &reading, selection->indices);
	stat_reading_free(&reading);
	return stopwatch_read(&session->stopwatch, session_clock());
}

/* Returns the time in which it measured. */
static uint64_t run(struct runs *runs, size_t set, bool is_one_of_several)
{
	struct session *session = runs->session;
	struct selection selection;
	uint64_t elapsed;

	select_set(&selection, runs, set);
	if (is_one_of_several) {
		session_reopen(session);
		configure_again(runs, &selection);
	}
	session_attach(session, PMUCTL_TASK_INHERIT);
	if (runs->results->options->interval)
		elapsed = ticker_run(session, runs->results, runs->tally);
	else
		elapsed = count_to_the_end(runs, &selection);
	pmuctl_close(session->device.monitor);
	free(selection.indices);

	session_reap(session);
	runs->nr_begun++;
	runs->nr_failed += session->workload.status != 0;
	if (!runs->status)
		runs->status = session->workload.status;
	return elapsed;
}

static void repeat(struct runs *runs, bool are_several, off_t input)
{
	uint64_t *elapsed = allocate(runs->sets->nr, sizeof(*elapsed));
	size_t nr = 0;

	do {
		/* Each run must find the same input, or it would do other work. */
		if (runs->nr_begun && input >= 0)
			lseek(STDIN_FILENO, input, SEEK_SET);
		elapsed[nr] = run(runs, nr, are_several);
	} while (++nr < runs->sets->nr && !runs->session->interrupted);

	/* A part of a repeat would falsify the mean, but is better than nothing. */
	if (!runs->session->interrupted || !runs->tally->nr_repeats) {
		tally_end_repeat(runs->tally);
		for (size_t set = 0; set < nr; set++) {
			spread_add(&runs->elapsed, (double)elapsed[set]);
			runs->elapsed_by_set[set] += elapsed[set];
		}
	}
	free(elapsed);
}

static void tell_of_mishaps(const struct runs *runs, unsigned long long nr_planned)
{
	if (runs->session->interrupted)
		notice("run %llu of %llu was cut short; the results are those of the first %zu",
		       (unsigned long long)runs->nr_begun, nr_planned, runs->elapsed.nr);
	else if (runs->nr_failed && runs->nr_failed < runs->nr_begun)
		notice("the command failed in %llu of %llu runs, so they may not have done the same work; make it repeatable",
		       (unsigned long long)runs->nr_failed, nr_planned);
}

void runs_make(struct runs *runs)
{
	uint64_t nr_repeats = runs->results->options->nr_repeats;
	bool are_several = nr_repeats * runs->sets->nr > 1;
	/* It is never started, but keeps the counters ours between the runs. */
	struct pmuctl_monitor *holder = are_several ? runs->session->device.monitor : NULL;
	off_t input = lseek(STDIN_FILENO, 0, SEEK_CUR);
	struct tally *tally = runs->tally;

	runs->elapsed_by_set = allocate(runs->sets->nr, sizeof(*runs->elapsed_by_set));
	do {
		repeat(runs, are_several, input);
	} while (tally->nr_repeats < nr_repeats && !runs->session->interrupted);
	pmuctl_close(holder);
	if (are_several)
		tell_of_mishaps(runs, nr_repeats * runs->sets->nr);

	tally_average(tally);
	for (size_t set = 0; set < runs->sets->nr; set++)
		runs->elapsed_by_set[set] /= tally->nr_repeats;
	tally->counts.elapsed = runs->elapsed_by_set;
	tally->counts.sets = runs->sets->of;
	tally->counts.has_noise = nr_repeats > 1;
}

void runs_free(struct runs *runs)
{
	free(runs->elapsed_by_set);
}
