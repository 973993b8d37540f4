// SPDX-License-Identifier: GPL-2.0-only
#include <sys/param.h>
#include <unistd.h>

#include <libpmuctl/intervals.h>

#include "stat/ticker.h"
#include "util/clock.h"

/* The module keeps the time, so we need wake only to keep the output coming. */
#define BATCH_NS	(100 * NS_PER_MS)
#define LATE_NS		(10 * NS_PER_MS)
#define MOST_IN_BATCH	2000
#define LEAST_RING_SIZE	(128 << 10)	/* twice the largest record */
#define MOST_RING_SIZE	(2 << 20)

struct ticker {
	struct session *session;
	const struct stat_options *options;
	struct results *results;
	struct tally *total;
	struct tally tally;
	struct stat_reading growth;
	struct pmuctl_intervals *intervals;	/* or NULL, if we read the threads ourselves */
	struct stat_reading threads;		/* at the last interval's end */
	bool has_read_the_end;
	uint64_t end;				/* of the last one, in ns after the first start */
	uint64_t nr_printed;
	uint64_t nr_long;
};

void ticker_configure(struct configuration *how, const struct stat_options *options,
		      const struct session *session)
{
	uint64_t record = sizeof(struct pmuctl_reading_record) +
			  session->events.nr * sizeof(struct pmuctl_value);
	uint64_t size = LEAST_RING_SIZE, page_size = sysconf(_SC_PAGESIZE);

	if (!options->interval || options->split == SPLIT_THREAD)
		return;
	/* The module wakes us when a ring is a quarter full. */
	while (size < MOST_RING_SIZE && size / 4 < record * BATCH_NS / options->interval)
		size *= 2;
	how->config.interval_ns = options->interval;
	how->config.ring_pages = size / page_size;
	how->least_ring_pages = LEAST_RING_SIZE / page_size;
}

static uint64_t time_now(const struct ticker *ticker)
{
	const struct stopwatch *stopwatch = &ticker->session->stopwatch;

	return stopwatch->nr ? session_clock() - stopwatch_origin(stopwatch) : 0;
}

static uint64_t next_end(const struct ticker *ticker)
{
	return (ticker->end / ticker->options->interval + 1) * ticker->options->interval;
}

static uint64_t time_measured(const struct ticker *ticker, uint64_t until)
{
	const struct stopwatch *stopwatch = &ticker->session->stopwatch;

	return stopwatch_read(stopwatch, stopwatch_origin(stopwatch) + until);
}

static int time_to_wait(const struct ticker *ticker)
{
	uint64_t now = time_now(ticker), end = next_end(ticker);
	uint64_t wait = end > now ? end - now : 0;

	/* Leave the module's timers a moment. */
	if (ticker->intervals)
		wait = ticker->options->interval < BATCH_NS ? BATCH_NS : wait + LATE_NS;
	return (int)MIN(howmany(wait, NS_PER_MS), SESSION_WAIT_MS);
}

static bool take_from_rings(struct ticker *ticker, struct pmuctl_interval *interval)
{
	struct stat_reading *growth = &ticker->growth;
	int nr_rows = pmuctl_intervals_next(ticker->intervals, interval, growth->values,
					    growth->room * growth->nr_events,
					    sizeof(*growth->values));

	device_expect(nr_rows, "read an interval");
	growth->nr_rows = nr_rows;
	return nr_rows;
}

static bool take_from_threads(struct ticker *ticker, struct pmuctl_interval *interval)
{
	uint64_t now = time_now(ticker), due = next_end(ticker);
	struct stat_reading earlier = ticker->threads;

	if (ticker->session->stopped ? ticker->has_read_the_end : now < due)
		return false;
	ticker->has_read_the_end = ticker->session->stopped;
	interval->end = now;
	interval->nr_merged = 1 + (now > due ? (now - due) / ticker->options->interval : 0);

	ticker->threads = ticker->growth;
	stat_reading_take(&ticker->threads, &ticker->session->device);
	ticker->growth = earlier;
	stat_reading_grow_to(&ticker->growth, &ticker->threads);
	return true;
}

static bool has_enough(const struct ticker *ticker)
{
	return ticker->options->nr_intervals && ticker->nr_printed == ticker->options->nr_intervals;
}

static bool print_next(struct ticker *ticker)
{
	struct pmuctl_interval interval = { sizeof(interval) };
	struct counts counts;
	uint64_t elapsed;

	if (has_enough(ticker) ||
	    !(ticker->intervals ? take_from_rings : take_from_threads)(ticker, &interval))
		return false;
	elapsed = time_measured(ticker, interval.end) - time_measured(ticker, ticker->end);
	ticker->end = interval.end;
	ticker->nr_printed++;
	ticker->nr_long += interval.nr_merged > 1;
	if (ticker->options->nr_intervals)
		tally_add(ticker->total, &ticker->growth, NULL);

	tally_clear(&ticker->tally);
	tally_add(&ticker->tally, &ticker->growth, NULL);
	counts = ticker->tally.counts;
	counts.elapsed = &elapsed;
	counts.is_interval = true;
	counts.time = interval.end;
	results_add_interval(ticker->results, &counts);
	return true;
}

/* Returns whether more may be ready. Between batches, signals and commands get their turn. */
static bool print_batch(struct ticker *ticker)
{
	size_t nr = 0, most = ticker->intervals ? MOST_IN_BATCH : 1;

	while (nr < most && print_next(ticker))
		nr++;
	if (nr)
		results_flush(ticker->results);
	return nr == most;
}

static void follow(struct ticker *ticker)
{
	struct session *session = ticker->session;
	bool is_behind = false;

	session_start(session);
	while (session_wait_for(session, is_behind ? 0 : time_to_wait(ticker), -1) &&
	       !session->stopped) {
		is_behind = print_batch(ticker);
		/* Nobody reads any more, as after "| head". */
		if (has_enough(ticker) ||
		    (!session->target.command && ticker->options->output.is_lost)) {
			session_end(session);
			break;
		}
	}
	session_stop(session);
	if (!session->stopwatch.nr)
		return;
	if (ticker->intervals)
		device_expect(pmuctl_intervals_finish(ticker->intervals), "finish the intervals");
	while (print_batch(ticker))
		;
}

/* A package that is offline has no readings, so only the totals tell that it is missing. */
static void add_gaps(struct ticker *ticker)
{
	struct stat_reading *totals = &ticker->growth;

	stat_reading_take(totals, &ticker->session->device);
	for (size_t i = 0; i < totals->nr_rows * totals->nr_events; i++) {
		struct pmuctl_value *value = &totals->values[i];

		*value = (struct pmuctl_value){
			.state = value->state == PMUCTL_STATE_INCOMPLETE ? value->state : 0,
			.row = value->row,
		};
	}
	tally_add(ticker->total, totals, NULL);
}

uint64_t ticker_run(struct session *session, struct results *results, struct tally *total)
{
	const struct stat_options *options = results->options;
	struct ticker ticker = { session, options, results, total };

	tally_init(&ticker.tally, &session->events, options->split, total->places);
	ticker.tally.hides_zeros = total->hides_zeros;
	ticker.tally.hides_the_gone = true;
	stat_reading_init(&ticker.growth, &session->device, options->split, session->events.nr);
	if (options->split == SPLIT_THREAD)
		stat_reading_init(&ticker.threads, &session->device, SPLIT_THREAD,
				  session->events.nr);
	else
		device_expect(pmuctl_intervals_open(session->device.monitor, ticker.growth.kind,
						    &ticker.intervals), "map the rings");
	follow(&ticker);

	/* The counters have run on after the last interval that was wanted; that is left out. */
	if (!has_enough(&ticker)) {
		stat_reading_take(&ticker.growth, &session->device);
		tally_clear(total);
		tally_add(total, &ticker.growth, NULL);
	} else if (ticker.intervals) {
		add_gaps(&ticker);
	}
	if (ticker.nr_long)
		notice("%llu of %llu intervals are longer than -I, as readings came late, but no count is lost; use a longer interval or fewer events",
		       (unsigned long long)ticker.nr_long, (unsigned long long)ticker.nr_printed);
	pmuctl_intervals_close(ticker.intervals);
	stat_reading_free(&ticker.threads);
	stat_reading_free(&ticker.growth);
	tally_free(&ticker.tally);
	return time_measured(&ticker, has_enough(&ticker) ? ticker.end : time_now(&ticker));
}
