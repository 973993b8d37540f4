// SPDX-License-Identifier: GPL-2.0-only
/*
 * What both vendors share. Every event is a function of the instructions and
 * branches retired, so counters are brought up to date only when they are
 * touched, or when one may have overflowed.
 */
#include <stdatomic.h>

#include "lab.h"
#include "pmu.h"

#define RDPMC_FIXED		PMU_BIT(30)
#define EVENT_INSTRUCTIONS	0xc0

#define for_each_counter(index, pmu)					\
	for (uint64_t left = pmu_counters((pmu)->model), index;		\
	     left && ((index) = __builtin_ctzll(left), true); left &= left - 1)

static uint64_t lateness, leftover, cycles_per_instruction = 1;
static atomic_ullong nr_strays;

static uint64_t now(const struct pmu *pmu)
{
	return pmu->retired[RING_KERNEL][INSTRUCTIONS] + pmu->retired[RING_USER][INSTRUCTIONS];
}

static uint64_t source_total(const struct pmu *pmu, uint64_t select, enum source source)
{
	unsigned int retired = source == CYCLES ? INSTRUCTIONS : source;
	uint64_t total = (select & SELECT_KERNEL ? pmu->retired[RING_KERNEL][retired] : 0) +
			 (select & SELECT_USER ? pmu->retired[RING_USER][retired] : 0);

	return source == CYCLES ? total * cycles_per_instruction : total;
}

/* With a counter mask, it counts the cycles that have at least that many events. */
static uint64_t event_total(const struct pmu *pmu, const struct counter *counter)
{
	const struct rate *rate = &counter->rate;
	uint64_t threshold = SELECT_CMASK(counter->select), sources, events, busy;

	if (!rate->times)
		return 0;
	sources = source_total(pmu, counter->select, rate->source);
	events = sources * rate->times / rate->per;
	if (!threshold)
		return events;

	if (rate->times < rate->per)
		busy = threshold == 1 ? events : 0;
	else
		busy = threshold <= rate->times / rate->per ? sources : 0;
	return counter->select & SELECT_INVERT ?
	       source_total(pmu, counter->select, CYCLES) - busy : busy;
}

static uint64_t delay(struct pmu *pmu)
{
	pmu->random = pmu->random * 1664525 + 1013904223;
	return lateness ? 1 + (pmu->random >> 8) % lateness : 0;
}

static bool carries_out(struct pmu *pmu, unsigned int index)
{
	const struct vendor *vendor = pmu->model->vendor;
	struct counter *next = &pmu->counters[index + 1];

	if (!vendor->is_paired || !vendor->is_paired(pmu, index))
		return true;
	next->value = (next->value + 1) & 0xffff;
	return !next->value;
}

static void update(struct pmu *pmu)
{
	uint64_t mask = PMU_MASK(pmu->model->width);

	for_each_counter(index, pmu) {
		struct counter *counter = &pmu->counters[index];
		uint64_t total = event_total(pmu, counter);

		counter->value += total - counter->seen;
		counter->seen = total;
		if (counter->value <= mask)
			continue;
		counter->value &= mask;
		if (!carries_out(pmu, index))
			continue;
		pmu->status |= PMU_BIT(index);
		if (counter->select & SELECT_INT && !counter->interrupt_at)
			counter->interrupt_at = now(pmu) + delay(pmu);
	}
}

static void reprogram(struct pmu *pmu)
{
	for_each_counter(index, pmu) {
		struct counter *counter = &pmu->counters[index];
		bool runs = counter->select & SELECT_ENABLE && pmu->control & PMU_BIT(index) &&
			    !pmu->model->never_counts;

		counter->rate = runs ? pmu->model->vendor->rate_of(pmu, index) : (struct rate){};
		counter->seen = event_total(pmu, counter);
	}
}

static enum outcome access_lab(uint32_t msr, uint64_t *value, bool write)
{
	switch (msr) {
	case LAB_MSR_LATENESS:
		return pmu_register(&lateness, PMU_MASK(24), value, write);
	case LAB_MSR_CPI:
		return pmu_register(&cycles_per_instruction, PMU_MASK(4), value, write);
	case LAB_MSR_STRAYS:
		return pmu_read_only(nr_strays, value, write);
	case LAB_MSR_LEFTOVER:
		return pmu_register(&leftover, PMU_MASK(32), value, write);
	default:
		return NOT_OURS;
	}
}

enum outcome pmu_access(struct pmu *pmu, uint32_t msr, uint64_t *value, bool write)
{
	enum outcome outcome;

	update(pmu);
	outcome = pmu->model->vendor->access(pmu, msr, value, write);
	if (outcome == NOT_OURS)
		outcome = access_lab(msr, value, write);
	if (outcome == NOT_OURS)
		return pmu_access_energy(pmu, msr, value, write);
	if (write)
		reprogram(pmu);
	return outcome;
}

void pmu_run_firmware(struct pmu *pmu)
{
	uint64_t select = EVENT_INSTRUCTIONS | SELECT_USER | SELECT_KERNEL | SELECT_ENABLE;

	if (leftover)
		pmu_access(pmu, leftover, &select, true);
}

enum outcome pmu_rdpmc(struct pmu *pmu, uint32_t index, uint64_t *value)
{
	uint64_t number = index & ~RDPMC_FIXED;
	uint64_t counter = number + (index & RDPMC_FIXED ? FIRST_FIXED : 0);

	if (number >= FIRST_FIXED || !pmu_has(pmu, counter))
		return FAULT;
	update(pmu);
	*value = pmu->counters[counter].value;
	return DONE;
}

bool pmu_take_interrupt(struct pmu *pmu, bool halting)
{
	bool due = false;

	update(pmu);
	for_each_counter(index, pmu) {
		struct counter *counter = &pmu->counters[index];

		if (!counter->interrupt_at || (counter->interrupt_at > now(pmu) && !halting))
			continue;
		counter->interrupt_at = 0;
		if (!counter->rate.times)
			nr_strays++;
		due = true;
	}
	return due;
}

/* It may be early: it assumes that every instruction is the source of events. */
static uint64_t instructions_to_overflow(const struct pmu *pmu, const struct counter *counter)
{
	uint64_t events = PMU_BIT(pmu->model->width) - counter->value;

	return 1 + (events - 1) / (counter->rate.times * (cycles_per_instruction + 1));
}

uint64_t pmu_deadline(const struct pmu *pmu)
{
	uint64_t deadline = UINT64_MAX;

	for_each_counter(index, pmu) {
		const struct counter *counter = &pmu->counters[index];
		uint64_t at = counter->interrupt_at;

		if (!at && counter->rate.times)
			at = now(pmu) + instructions_to_overflow(pmu, counter);
		if (at && at < deadline)
			deadline = at;
	}
	return deadline;
}
