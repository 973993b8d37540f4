// SPDX-License-Identifier: MIT
/* Lock order: process.lock, then a book's. */
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "regions/output.h"
#include "regions/process.h"
#include "regions/text.h"

#define DEFAULT_EVENTS "cycles,instructions"

PMUCTL_PER_THREAD struct pmuctl_book *pmuctl_own_book;
PMUCTL_PER_THREAD struct pmuctl_meter *pmuctl_lapping;

static struct {
	/* Once this is set, no thread joins, and refusal is the result of its calls. */
	atomic_bool is_closed;
	atomic_int refusal;
	atomic_flag has_told_of_end;
	bool is_forked;
	bool was_forked_in_region;

	pthread_mutex_t lock;
	int cancel_state;	/* that its holder had */
	bool has_key;
	bool has_told_of_thread;
	pthread_key_t key;
	struct pmuctl_output output;
	struct pmuctl_events *events;
	/* Holds the PMU, which would otherwise be claimed and given back as threads come and go. */
	struct pmuctl_monitor *anchor;
	struct pmuctl_book *books;	/* the newest first */
} process = { .has_told_of_end = ATOMIC_FLAG_INIT, .lock = PTHREAD_MUTEX_INITIALIZER };

static void lock(void)
{
	int state;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
	pthread_mutex_lock(&process.lock);
	process.cancel_state = state;
}

static void unlock(void)
{
	int state = process.cancel_state;

	pthread_mutex_unlock(&process.lock);
	pthread_setcancelstate(state, &state);
}

static void close_with(int refusal)
{
	process.refusal = refusal;
	process.is_closed = true;
}

static void end_own_lap(void)
{
	if (pmuctl_lapping)
		pmuctl_meter_end_lap(pmuctl_lapping);
	pmuctl_lapping = NULL;
}

static void retire_own_book(void)
{
	if (pmuctl_own_book)
		pmuctl_book_retire(pmuctl_own_book);
	pmuctl_own_book = NULL;
}

static void at_thread_exit(void *unused)
{
	end_own_lap();
	lock();
	retire_own_book();
	unlock();
}

static void before_fork(void)
{
	lock();
	for (struct pmuctl_book *book = process.books; book; book = book->next) {
		if (book != pmuctl_own_book)
			pmuctl_book_lock(book);
	}
}

static void in_parent(void)
{
	for (struct pmuctl_book *book = process.books; book; book = book->next) {
		if (book != pmuctl_own_book)
			pmuctl_book_unlock(book);
	}
	unlock();
}

static void release_pmu(void)
{
	pmuctl_close(process.anchor);
	process.anchor = NULL;
}

/* The child keeps nothing, so that it neither holds the PMU nor reports its parent's counts. */
static void in_child(void)
{
	process.was_forked_in_region |= pmuctl_own_book && pmuctl_own_book->nr_open;
	while (process.books) {
		struct pmuctl_book *book = process.books;

		process.books = book->next;
		pmuctl_book_free(book);
	}
	pmuctl_own_book = NULL;
	pmuctl_lapping = NULL;
	release_pmu();
	process.is_forked = true;
	unlock();
}

/* Any later, and a fork could come while the lock is held. */
static __attribute__((constructor(101))) void at_process_start(void)
{
	if (pthread_atfork(before_fork, in_parent, in_child))
		close_with(-ENOMEM);
}

/* A forked child keeps these. */
static int set_up_once(void)
{
	int err = -pthread_key_create(&process.key, at_thread_exit);

	process.has_key = !err;
	return err ?: pmuctl_output_choose(&process.output);
}

static void set_up(void)
{
	const char *events = secure_getenv("PMUCTL_EVENTS");
	char text[PMUCTL_ERROR_SIZE] = "out of memory or of thread keys; free some";
	int err;

	if (events && !strcasecmp(events, "none")) {
		close_with(0);
		return;
	}
	pmuctl_events_free(process.events);
	process.events = NULL;
	err = process.has_key ? 0 : set_up_once();
	if (!err)
		err = pmuctl_meter_claim(events && *events ? events : DEFAULT_EVENTS,
					 &process.events, &process.anchor,
					 (struct pmuctl_error){ text, sizeof(text) });
	if (err) {
		pmuctl_tell("regions are not counted: ", text, "\n");
		close_with(err);
	}
}

/* A thread that gets no meter still has a book, so that the summary shows what is missing. */
static int add_own_book(void)
{
	struct pmuctl_meter *meter = NULL;
	char text[PMUCTL_ERROR_SIZE];
	struct pmuctl_error error = { text, sizeof(text) };
	struct pmuctl_book *book;

	if (pmuctl_meter_share(process.events, &meter, error) && !process.has_told_of_thread) {
		pmuctl_tell("some threads' regions are not counted: ", text, "\n");
		process.has_told_of_thread = true;
	}
	book = pmuctl_book_new(meter, pmuctl_events_count(process.events));
	if (!book)
		return -ENOMEM;
	if (pthread_setspecific(process.key, book)) {
		pmuctl_book_free(book);
		return -ENOMEM;
	}
	book->number = process.books ? process.books->number + 1 : 0;
	book->next = process.books;
	process.books = book;
	pmuctl_own_book = book;
	return 0;
}

int pmuctl_process_join(void)
{
	int err;

	if (process.is_closed)
		return process.refusal;
	lock();
	if (!process.is_closed && !process.anchor)
		set_up();
	err = process.is_closed ? process.refusal : add_own_book();
	unlock();
	return err;
}

int pmuctl_process_refuse_end(const char *name)
{
	/* A child may well leave the regions in which it was forked. */
	if (process.was_forked_in_region)
		return -ENOENT;
	if (!pmuctl_own_book) {
		int err = pmuctl_process_join();

		if (!pmuctl_own_book)
			return err;
	}
	if (!atomic_flag_test_and_set(&process.has_told_of_end)) {
		lock();
		pmuctl_tell("the end of region '", name,
			    "' is ignored, as its thread was not in it; check the name, and pair each end with a begin\n");
		unlock();
	}
	return -ENOENT;
}

static void tell_of_open_region(const struct pmuctl_summary *summary)
{
	for (size_t i = 0; i < summary->nr_lines; i++) {
		const struct pmuctl_line *line = summary->lines[i];

		if (!line->thread || !line->nr_open)
			continue;
		pmuctl_tell("region '", line->region,
			    "' never ended in thread %d, so it is counted up to the exit and marked incomplete; pair each begin with an end\n",
			    line->thread->tid);
		return;
	}
}

static void tell_of_spoiled_value(const struct pmuctl_summary *summary)
{
	for (size_t i = 0; i < summary->nr_lines; i++) {
		for (uint32_t event = 0; event < summary->nr_events; event++) {
			if (summary->lines[i]->values[event].state != PMUCTL_STATE_SPOILED)
				continue;
			pmuctl_tell("counts of ", pmuctl_events_name(summary->events, event),
				    " are spoiled, as something else changed the counters or closed our descriptor; stop that, and measure again\n");
			return;
		}
	}
}

static int report(bool is_last)
{
	struct pmuctl_summary summary;
	int err;

	if (!process.books)
		return process.refusal;
	err = pmuctl_summary_make(&summary, process.events, process.books, pmuctl_own_book);
	if (!err) {
		if (is_last) {
			tell_of_open_region(&summary);
			tell_of_spoiled_value(&summary);
		}
		err = pmuctl_output_write(&process.output, &summary, process.is_forked);
		pmuctl_summary_free(&summary);
	}
	if (err == -ENOMEM)
		pmuctl_tell("", "", "out of memory for the summary of regions; free some\n");
	return err;
}

int pmuctl_process_report(void)
{
	int err;

	lock();
	err = report(false);
	unlock();
	return err;
}

/*
 * This runs after the program's own exit handlers and destructors, which may end regions.
 * Other threads may still run, so their books and meters stay.
 */
static __attribute__((destructor(101))) void at_process_exit(void)
{
	end_own_lap();
	lock();
	retire_own_book();
	report(true);
	close_with(-ESHUTDOWN);
	release_pmu();
	/* If we were linked into a plug-in that is being unloaded, no thread may call us again. */
	if (process.has_key)
		pthread_key_delete(process.key);
	unlock();
}
