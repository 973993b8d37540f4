// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "regions/book.h"
#include "value.h"

struct pmuctl_book *pmuctl_book_new(struct pmuctl_meter *meter, uint32_t nr_events)
{
	struct pmuctl_book *book = calloc(1, sizeof(*book) + nr_events * sizeof(*book->total));

	if (!book) {
		pmuctl_meter_close(meter);
		return NULL;
	}
	book->tid = (pid_t)syscall(SYS_gettid);
	prctl(PR_GET_NAME, book->name);
	book->nr_events = nr_events;
	book->is_blind = !meter;
	book->is_direct = meter && meter->is_direct;
	book->meter = meter;
	return book;
}

void pmuctl_book_free(struct pmuctl_book *book)
{
	for (size_t i = 0; i < book->nr_tallies; i++) {
		free(book->tallies[i]->name);
		free(book->tallies[i]);
	}
	free(book->tallies);
	pmuctl_meter_close(book->meter);
	free(book);
}

/* Only a summary or a fork contends. To spin could starve those, if their priority is lower. */
void pmuctl_book_lock(struct pmuctl_book *book)
{
	while (atomic_exchange_explicit(&book->is_locked, true, memory_order_acquire))
		usleep(100);
}

void pmuctl_book_settle(struct pmuctl_book *book)
{
	if (!book->is_in_lap)
		return;
	book->is_in_lap = false;
	pmuctl_meter_settle_lap(book->meter);
	for (uint32_t i = 0; i < book->nr_events; i++)
		pmuctl_value_add(&book->total[i], &book->meter->end.values[i]);
}

/* A direct read cannot see that a counter was disturbed. The module looks when it is asked. */
static void audit(const struct pmuctl_book *book, struct pmuctl_value *total)
{
	struct pmuctl_value *values;
	bool is_read;

	if (!book->meter || !book->is_direct)
		return;
	values = calloc(book->nr_events, sizeof(*values));
	is_read = values && pmuctl_read_values(book->meter->monitor, PMUCTL_ROWS_TOTAL, values,
					       book->nr_events, sizeof(*values)) > 0;
	for (uint32_t i = 0; i < book->nr_events; i++) {
		if (!is_read || values[i].state == PMUCTL_STATE_SPOILED)
			total[i].state = PMUCTL_STATE_SPOILED;
	}
	free(values);
}

void pmuctl_book_retire(struct pmuctl_book *book)
{
	pmuctl_book_settle(book);
	audit(book, book->total);
	pmuctl_meter_close(book->meter);
	book->meter = NULL;
	/* It is held if the thread exits from a signal handler, in the middle of a call. */
	pmuctl_book_unlock(book);
}

/* If there is none, place is where it belongs. */
static struct pmuctl_tally *find(const struct pmuctl_book *book, const char *name, size_t *place)
{
	size_t end = book->nr_tallies;

	for (*place = 0; *place < end;) {
		size_t middle = *place + (end - *place) / 2;
		int order = strcmp(name, book->tallies[middle]->name);

		if (!order)
			return book->tallies[middle];
		if (order < 0)
			end = middle;
		else
			*place = middle + 1;
	}
	return NULL;
}

static struct pmuctl_tally *insert(struct pmuctl_book *book, const char *name, size_t place)
{
	struct pmuctl_tally *tally, **tallies;

	tallies = reallocarray(book->tallies, book->nr_tallies + 1, sizeof(void *));
	if (!tallies)
		return NULL;
	book->tallies = tallies;
	tally = calloc(1, sizeof(*tally) + book->nr_events * sizeof(*tally->events));
	if (tally)
		tally->name = strdup(name);
	if (!tally || !tally->name) {
		free(tally);
		return NULL;
	}
	memmove(tallies + place + 1, tallies + place, (book->nr_tallies - place) * sizeof(void *));
	tallies[place] = tally;
	book->nr_tallies++;
	return tally;
}

int pmuctl_book_begin(struct pmuctl_book *book, const char *name)
{
	size_t place;
	struct pmuctl_tally *tally = find(book, name, &place) ?: insert(book, name, place);

	if (!tally)
		return -ENOMEM;
	tally->calls++;
	if (tally->depth++)
		return 0;
	book->nr_open++;
	for (uint32_t i = 0; i < book->nr_events; i++)
		tally->events[i].at_begin = book->total[i];
	return 0;
}

static void add_call(struct pmuctl_value *sum, const struct pmuctl_value *total,
		     const struct pmuctl_value *at_begin)
{
	struct pmuctl_value call;

	pmuctl_value_subtract(&call, total, at_begin);
	pmuctl_value_add(sum, &call);
}

int pmuctl_book_end(struct pmuctl_book *book, const char *name)
{
	size_t place;
	struct pmuctl_tally *tally = find(book, name, &place);

	if (!tally || !tally->depth)
		return -ENOENT;
	if (--tally->depth)
		return 0;
	book->nr_open--;
	for (uint32_t i = 0; i < book->nr_events; i++)
		add_call(&tally->events[i].sum, &book->total[i], &tally->events[i].at_begin);
	return 0;
}

void pmuctl_book_peek(const struct pmuctl_book *book, struct pmuctl_value *total)
{
	memset(total, 0, book->nr_events * sizeof(*total));
	if (book->is_in_lap)
		pmuctl_meter_peek_lap(book->meter, total);
	for (uint32_t i = 0; i < book->nr_events; i++)
		pmuctl_value_add(&total[i], &book->total[i]);
	audit(book, total);
}

void pmuctl_book_values(const struct pmuctl_book *book, const struct pmuctl_tally *tally,
			const struct pmuctl_value *total, struct pmuctl_value *values)
{
	for (uint32_t i = 0; i < book->nr_events; i++) {
		struct pmuctl_value *value = &values[i];

		*value = tally->events[i].sum;
		if (tally->depth) {
			add_call(value, &total[i], &tally->events[i].at_begin);
			value->state = pmuctl_state_worst(value->state, PMUCTL_STATE_INCOMPLETE);
		}
		/* It may have been spoiled long before that was noticed. */
		if (book->is_direct && total[i].state == PMUCTL_STATE_SPOILED)
			value->state = PMUCTL_STATE_SPOILED;
		/* Short calls run whole or not at all, so they are scaled together. */
		value->estimate = pmuctl_value_scale(value->count, value->time_enabled,
						     value->time_running);
	}
}
