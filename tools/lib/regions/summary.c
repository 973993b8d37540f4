// SPDX-License-Identifier: MIT
/* Gathers the threads' books, region by region. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "regions/summary.h"

const char *pmuctl_line_kind_text(enum pmuctl_line_kind kind)
{
	static const char *const texts[] = { "thread", "sum", "least", "most" };

	return texts[kind];
}

const char *pmuctl_summary_placeholder(const struct pmuctl_value *value)
{
	switch (value->state) {
	case PMUCTL_STATE_EXACT:
	case PMUCTL_STATE_SCALED:
	case PMUCTL_STATE_INCOMPLETE:
		return NULL;
	case PMUCTL_STATE_NEVER_SCHEDULED:
		return "<not counted>";
	case PMUCTL_STATE_UNSUPPORTED:
		return "<not supported>";
	case PMUCTL_STATE_EVICTED:
		return "<evicted>";
	default:
		return "<spoiled>";
	}
}

static struct pmuctl_line *add_line(struct pmuctl_summary *summary, const char *region,
				    enum pmuctl_line_kind kind)
{
	struct pmuctl_line *line, **lines;

	lines = reallocarray(summary->lines, summary->nr_lines + 1, sizeof(void *));
	if (!lines)
		return NULL;
	summary->lines = lines;
	line = calloc(1, sizeof(*line) + summary->nr_events * sizeof(*line->values));
	if (!line)
		return NULL;
	line->region = region;
	line->kind = kind;
	lines[summary->nr_lines++] = line;
	return line;
}

static int add_book(struct pmuctl_summary *summary, const struct pmuctl_book *book,
		    struct pmuctl_value *total)
{
	pmuctl_book_peek(book, total);
	for (size_t i = 0; i < book->nr_tallies; i++) {
		const struct pmuctl_tally *tally = book->tallies[i];
		struct pmuctl_line *line = add_line(summary, tally->name, PMUCTL_LINE_THREAD);

		if (!line)
			return -ENOMEM;
		line->thread = book;
		line->calls = tally->calls;
		line->nr_open = tally->depth;
		pmuctl_book_values(book, tally, total, line->values);
	}
	return 0;
}

static int add_books(struct pmuctl_summary *summary, struct pmuctl_book *books,
		     const struct pmuctl_book *own)
{
	struct pmuctl_value *total = calloc(summary->nr_events, sizeof(*total));
	int err = total ? 0 : -ENOMEM;

	for (struct pmuctl_book *book = books; book && !err; book = book->next) {
		if (book != own)
			pmuctl_book_lock(book);
		err = add_book(summary, book, total);
		if (book != own)
			pmuctl_book_unlock(book);
	}
	free(total);
	return err;
}

static bool is_beyond(enum pmuctl_line_kind kind, uint64_t number, uint64_t extreme)
{
	return kind == PMUCTL_LINE_LEAST ? number < extreme : number > extreme;
}

/* Any thread might be the extreme one, so this is no better than the worst of them. */
static void find_extremes(struct pmuctl_line *extreme, struct pmuctl_line *const *threads,
			  size_t nr_threads, uint32_t nr_events)
{
	for (size_t t = 0; t < nr_threads; t++) {
		const struct pmuctl_line *line = threads[t];

		if (!t || is_beyond(extreme->kind, line->calls, extreme->calls))
			extreme->calls = line->calls;
		if (!t || is_beyond(extreme->kind, line->nr_open, extreme->nr_open))
			extreme->nr_open = line->nr_open;
		for (uint32_t i = 0; i < nr_events; i++) {
			struct pmuctl_value *kept = &extreme->values[i], value = line->values[i];
			uint32_t state = pmuctl_state_worst(kept->state, value.state);

			if (!t || is_beyond(extreme->kind, value.estimate, kept->estimate))
				*kept = value;
			kept->state = state;
		}
	}
}

static void find_sums(struct pmuctl_line *sum, struct pmuctl_line *const *threads,
		      size_t nr_threads, uint32_t nr_events)
{
	bool is_incomplete = false;

	for (size_t t = 0; t < nr_threads; t++) {
		sum->calls += threads[t]->calls;
		sum->nr_open += threads[t]->nr_open;
		is_incomplete |= threads[t]->nr_open || threads[t]->thread->is_blind;
		for (uint32_t i = 0; i < nr_events; i++)
			pmuctl_value_add(&sum->values[i], &threads[t]->values[i]);
	}
	for (uint32_t i = 0; is_incomplete && i < nr_events; i++)
		sum->values[i].state = pmuctl_state_worst(sum->values[i].state,
							  PMUCTL_STATE_INCOMPLETE);
}

static int add_totals(struct pmuctl_summary *summary)
{
	size_t nr_lines = summary->nr_lines;

	for (size_t first = 0, end = 0; first < nr_lines; first = end) {
		const char *region = summary->lines[first]->region;

		while (end < nr_lines && !strcmp(summary->lines[end]->region, region))
			end++;
		for (int kind = PMUCTL_LINE_SUM; kind <= PMUCTL_LINE_MOST; kind++) {
			struct pmuctl_line *line = add_line(summary, region, kind);

			if (!line)
				return -ENOMEM;
			if (kind == PMUCTL_LINE_SUM)
				find_sums(line, summary->lines + first, end - first,
					  summary->nr_events);
			else
				find_extremes(line, summary->lines + first, end - first,
					      summary->nr_events);
		}
	}
	return 0;
}

static int compare_lines(const void *left, const void *right)
{
	const struct pmuctl_line *a = *(void *const *)left, *b = *(void *const *)right;
	int order = strcmp(a->region, b->region) ?: (int)a->kind - (int)b->kind;

	if (order || !a->thread)
		return order;
	return (a->thread->number > b->thread->number) - (a->thread->number < b->thread->number);
}

static void sort(struct pmuctl_summary *summary)
{
	if (summary->nr_lines)
		qsort(summary->lines, summary->nr_lines, sizeof(void *), compare_lines);
}

int pmuctl_summary_make(struct pmuctl_summary *summary, const struct pmuctl_events *events,
			struct pmuctl_book *books, const struct pmuctl_book *own)
{
	int err;

	*summary = (struct pmuctl_summary){ events, pmuctl_events_count(events) };
	err = add_books(summary, books, own);
	if (!err) {
		sort(summary);
		err = add_totals(summary);
		sort(summary);
	}
	if (err)
		pmuctl_summary_free(summary);
	return err;
}

void pmuctl_summary_free(struct pmuctl_summary *summary)
{
	for (size_t i = 0; i < summary->nr_lines; i++)
		free(summary->lines[i]);
	free(summary->lines);
}
