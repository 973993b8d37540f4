// SPDX-License-Identifier: GPL-2.0-only
#include <linux/perf_event.h>
#include <string.h>

#include "events/names.h"
#include "output/ratio.h"
#include "util/memory.h"

#define GENERIC(event, base) PMUCTL_TYPE_HARDWARE, PERF_COUNT_HW_##event, PERF_COUNT_HW_##base
#define READ_MISSES(cache) PMUCTL_TYPE_CACHE, \
	PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_RESULT_MISS << 16, \
	PERF_COUNT_HW_CACHE_##cache

static const struct quotient {
	uint32_t type;
	uint64_t event;
	uint64_t base;
	bool percent;
	const char *unit;
} quotients[] = {
	{ GENERIC(INSTRUCTIONS, CPU_CYCLES), false, "insn per cycle" },
	{ GENERIC(BRANCH_MISSES, BRANCH_INSTRUCTIONS), true, "of all branches" },
	{ GENERIC(CACHE_MISSES, CACHE_REFERENCES), true, "of all cache refs" },
	{ READ_MISSES(L1D), true, "of all L1-dcache accesses" },
	{ READ_MISSES(L1I), true, "of all L1-icache accesses" },
	{ READ_MISSES(LL), true, "of all LL-cache accesses" },
	{ READ_MISSES(DTLB), true, "of all dTLB cache accesses" },
	{ READ_MISSES(ITLB), true, "of all iTLB cache accesses" },
};

typedef bool base_test(const struct pmuctl_event *base, const struct pmuctl_event *event);

/* The PMU whose CPUs an event counts on, or 0 for all. A group is held to its members' PMU. */
static uint32_t confining_pmu(const struct event_list *list, size_t index)
{
	size_t i = event_list_leader(list, index);

	if (list->labels[index].is_shared)
		return list->events[index].pmu;
	do {
		const struct pmuctl_event *member = &list->events[i];

		if (member->pmu && member->type != PMUCTL_TYPE_SOFTWARE &&
		    !list->labels[i].is_shared)
			return member->pmu;
	} while (++i < list->nr && list->events[i].flags & PMUCTL_EVENT_GROUPED);
	return 0;
}

static const struct quotient *find_quotient(const struct pmuctl_event *event)
{
	for (size_t i = 0; i < ARRAY_SIZE(quotients); i++) {
		if (event->type == quotients[i].type && event->config == quotients[i].event)
			return &quotients[i];
	}
	return NULL;
}

static bool is_usable(const struct pmuctl_value *value)
{
	return value->state == PMUCTL_STATE_EXACT || value->state == PMUCTL_STATE_SCALED;
}

static bool is_divisor(const struct pmuctl_event *base, const struct pmuctl_event *event)
{
	return base->type == event->type && base->config == find_quotient(event)->base &&
	       !((base->flags ^ event->flags) & MODE_FLAGS);
}

static bool is_clock(const struct pmuctl_event *base, const struct pmuctl_event *event)
{
	return event_is_clock(base->type, base->config);
}

/*
 * Returns the count to divide by, or 0. The search begins in the event's own
 * group, which had the same turns.
 */
static double find_base(const struct counts *counts, const struct counts_row *row, size_t index,
			base_test *suits, struct ratio *ratio)
{
	const struct event_list *list = counts->list;
	const struct pmuctl_event *event = &list->events[index];
	size_t i = event_list_leader(list, index);
	uint32_t pmu = confining_pmu(list, index);

	for (size_t left = list->nr; left; left--, i = i + 1 < list->nr ? i + 1 : 0) {
		const struct pmuctl_value *value = &row->values[i];

		if (list->events[i].cgroup_fd != event->cgroup_fd || !is_usable(value) ||
		    !suits(&list->events[i], event) || confining_pmu(list, i) != pmu)
			continue;
		ratio->is_estimate |= value->state == PMUCTL_STATE_SCALED;
		ratio->is_estimate |= counts->sets && counts->sets[i] != counts->sets[index];
		return (double)counts_number(value);
	}
	return 0;
}

static bool divide(struct ratio *ratio, double count, double base, int decimals,
		   const char *unit)
{
	if (base <= 0)
		return false;
	ratio->value = count / base;
	ratio->decimals = decimals;
	ratio->unit = unit;
	return true;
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

bool ratio_find(const struct counts *counts, const struct counts_row *row, size_t index,
		struct ratio *ratio)
{
	const struct pmuctl_event *event = &counts->list->events[index];
	const struct event_label *label = &counts->list->labels[index];
	const struct pmuctl_value *value = &row->values[index];
	const struct quotient *quotient = find_quotient(event);
	double count = (double)counts_number(value), clock;
	double elapsed = (double)counts_elapsed(counts, index);

	if (!is_usable(value))
		return false;
	*ratio = (struct ratio){ .is_estimate = value->state == PMUCTL_STATE_SCALED };
	if (label->scale > 0)
		return !strcmp(label->unit, "Joules") &&
		       divide(ratio, count * label->scale, elapsed / 1e9, 3, "watts");
	if (event_is_clock(event->type, event->config))
		return divide(ratio, count, elapsed, 3, "CPUs utilized");
	if (quotient) {
		ratio->percent = quotient->percent;
		return divide(ratio, quotient->percent ? 100 * count : count,
			      find_base(counts, row, index, is_divisor, ratio), 2,
			      quotient->unit);
	}

	clock = find_base(counts, row, index, is_clock, ratio);
	if (event->type == PMUCTL_TYPE_HARDWARE && event->config == PERF_COUNT_HW_CPU_CYCLES)
		return divide(ratio, count, clock, 3, "GHz");
	return find_rate(ratio, count, clock);
}
