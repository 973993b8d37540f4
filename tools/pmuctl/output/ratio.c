// SPDX-License-Identifier: GPL-2.0-only
#include <linux/perf_event.h>
#include <string.h>

#include "events/names.h"
#include "output/ratio.h"
#include "util/memory.h"

static const struct quotient {
	uint64_t event;
	uint64_t base;
	bool percent;
	const char *unit;
} quotients[] = {
	{ PERF_COUNT_HW_INSTRUCTIONS, PERF_COUNT_HW_CPU_CYCLES, false, "insn per cycle" },
	{ PERF_COUNT_HW_BRANCH_MISSES, PERF_COUNT_HW_BRANCH_INSTRUCTIONS, true,
	  "of all branches" },
	{ PERF_COUNT_HW_CACHE_MISSES, PERF_COUNT_HW_CACHE_REFERENCES, true,
	  "of all cache refs" },
};

/* These three return 0 where there is no exact count. */
static double exact_count(const struct counts *counts, size_t index)
{
	const struct pmuctl_value *value = &counts->values[index];

	return value->state == PMUCTL_STATE_EXACT ? (double)value->count : 0;
}

static double hardware_count(const struct counts *counts, uint64_t config,
			     const struct pmuctl_event *like)
{
	for (size_t i = 0; i < counts->list->nr; i++) {
		const struct pmuctl_event *event = &counts->list->events[i];

		if (event->type == PMUCTL_TYPE_HARDWARE && event->config == config &&
		    event->pmu == like->pmu && !((event->flags ^ like->flags) & MODE_FLAGS))
			return exact_count(counts, i);
	}
	return 0;
}

static double clock_count(const struct counts *counts)
{
	for (size_t i = 0; i < counts->list->nr; i++) {
		if (event_is_clock(counts->list->events[i].type, counts->list->events[i].config))
			return exact_count(counts, i);
	}
	return 0;
}

static bool divide(struct ratio *ratio, double count, double base, int decimals,
		   const char *unit)
{
	if (base > 0)
		*ratio = (struct ratio){ count / base, decimals, unit };
	return base > 0;
}

static bool find_rate(struct ratio *ratio, double count, double nanoseconds)
{
	static const char *const units[] = { "/sec", "K/sec", "M/sec", "G/sec" };
	double base = nanoseconds / 1e9;
	size_t unit = 0;

	for (; count >= 1000 * base && unit + 1 < ARRAY_SIZE(units); unit++)
		base *= 1000;
	return divide(ratio, count, base, 3, units[unit]);
}

bool ratio_find(const struct counts *counts, size_t index, struct ratio *ratio)
{
	const struct pmuctl_event *event = &counts->list->events[index];
	const struct event_label *label = &counts->list->labels[index];
	bool hardware = event->type == PMUCTL_TYPE_HARDWARE;
	double count = exact_count(counts, index);

	if (counts->values[index].state != PMUCTL_STATE_EXACT)
		return false;
	if (label->scale > 0)
		return !strcmp(label->unit, "Joules") &&
		       divide(ratio, count * label->scale, (double)counts->elapsed / 1e9, 3, "watts");
	if (event_is_clock(event->type, event->config))
		return divide(ratio, count, (double)counts->elapsed, 3, "CPUs utilized");
	/* The clock also runs on the other kinds of core. */
	if (hardware && event->config == PERF_COUNT_HW_CPU_CYCLES)
		return !event->pmu && divide(ratio, count, clock_count(counts), 3, "GHz");

	for (size_t i = 0; hardware && i < ARRAY_SIZE(quotients); i++) {
		const struct quotient *quotient = &quotients[i];
		double base;

		if (event->config != quotient->event)
			continue;
		base = hardware_count(counts, quotient->base, event);
		if (!divide(ratio, quotient->percent ? 100 * count : count, base, 2,
			    quotient->unit))
			return false;
		ratio->percent = quotient->percent;
		return true;
	}
	return !event->pmu && find_rate(ratio, count, clock_count(counts));
}
