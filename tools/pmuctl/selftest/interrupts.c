// SPDX-License-Identifier: GPL-2.0-only
/* Checks that overflows interrupt, and that the samples show where the loops are. */
#include <inttypes.h>
#include <sys/param.h>
#include <unistd.h>

#include <libpmuctl/samples.h>

#include "selftest/checks.h"
#include "selftest/gauge.h"
#include "selftest/loop.h"

#define NR_OVERFLOWS	16
#define OVERFLOW_TOLERANCE 0.25
/* An interrupt that a hypervisor holds back until its next tick is late, and not dead. */
#define MOST_STRETCH	16
#define LEAST_PERIOD	10000
/* The two loops get one part and three, and each part so many samples. */
#define NR_SAMPLES	50
#define MOST_POINTS_OFF	5

/* For that many samples in so many turns. */
static uint64_t choose_period(struct pmuctl_event event, uint64_t turns, unsigned int nr_samples)
{
	struct gauge gauge;
	uint64_t count;

	gauge_open(&gauge, &event, 1);
	count = gauge_count_loop(&gauge, turns);
	gauge_close(&gauge);
	return MAX(count / nr_samples, LEAST_PERIOD);
}

static struct pmuctl_ledger sample_loop(const struct pmuctl_event *event, uint64_t turns)
{
	struct pmuctl_ledger ledger;
	struct gauge gauge;

	gauge_open(&gauge, event, 1);
	gauge_count_loop(&gauge, turns);
	device_expect(pmuctl_read_ledgers(gauge.monitor, &ledger, 1, sizeof(ledger)),
		      "read the ledger");
	gauge_close(&gauge);
	return ledger;
}

void check_overflow(const struct subject *subject, const char *check, struct yardstick yardstick)
{
	struct pmuctl_event *event = &yardstick.event;
	uint64_t period = choose_period(*event, LOOP_TURNS, NR_OVERFLOWS), nr_taken = 0, nr_due = 0;
	bool agrees = false;

	for (unsigned int stretch = 1; stretch <= MOST_STRETCH && !agrees; stretch *= 4) {
		struct pmuctl_ledger ledger;

		event->period = stretch * period;
		ledger = sample_loop(event, stretch * LOOP_TURNS);
		nr_taken = ledger.nr_written + ledger.nr_lost;
		nr_due = (ledger.count - ledger.throttled) / event->period;
		agrees = is_near((double)nr_taken, (double)nr_due, OVERFLOW_TOLERANCE);
	}
	findings_add(subject->findings, agrees ? PASSED : FAILED, check,
		     "%" PRIu64 " interrupts in %" PRIu64 " periods", nr_taken, nr_due);
}

struct hits {
	unsigned int all;
	unsigned int here;
	unsigned int there;
};

static struct hits sample_both_loops(const struct pmuctl_event *event, uint64_t turns)
{
	struct pmuctl_sample sample = { sizeof(sample) };
	struct pmuctl_samples *samples;
	struct hits hits = {};
	struct gauge gauge;
	uint64_t count;

	gauge_open(&gauge, event, 1);
	device_expect(pmuctl_samples_open(gauge.monitor, &gauge.config, &samples), "map the rings");
	gauge_start(&gauge);
	loop_here(turns);
	loop_there(3 * turns);
	gauge_stop(&gauge, &count);

	while (pmuctl_samples_next(samples, &sample) > 0) {
		bool is_ours = sample.tid == getpid();

		if (sample.kind != PMUCTL_KIND_SAMPLE)
			continue;
		hits.all++;
		hits.here += is_ours && loop_contains(loop_here, sample.ip);
		hits.there += is_ours && loop_contains(loop_there, sample.ip);
	}
	pmuctl_samples_close(samples);
	gauge_close(&gauge);
	return hits;
}

static bool has_share(unsigned int hits, unsigned int all, double percent)
{
	return is_near(100.0 * hits / MAX(all, 1), percent, MOST_POINTS_OFF / percent);
}

void check_sampling(const struct subject *subject)
{
	struct pmuctl_event event = subject->best.event;
	const uint64_t turns = 4 * LOOP_TURNS;
	struct hits hits;
	int nr_tries = 0;
	bool agrees;

	if (!(subject->pmu.flags & PMUCTL_PMU_INTERRUPTS)) {
		findings_add(subject->findings, SKIPPED, "sampling",
			     "firmware describes no interrupt for this PMU");
		return;
	}
	event.period = choose_period(event, turns, NR_SAMPLES);
	do {
		hits = sample_both_loops(&event, turns);
		agrees = has_share(hits.here, hits.all, 25) && has_share(hits.there, hits.all, 75);
	} while (!agrees && ++nr_tries < NR_TRIES);
	findings_add(subject->findings, agrees ? PASSED : FAILED, "sampling",
		     "%u and %u of %u samples are in loops with 25%% and 75%% of the work",
		     hits.here, hits.there, hits.all);
}
