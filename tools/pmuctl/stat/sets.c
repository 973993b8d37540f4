// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <sys/param.h>

#include "measure/resolve.h"
#include "stat/sets.h"
#include "util/memory.h"

#define NO_SET SIZE_MAX

struct trial {
	const struct event_list *list;
	const struct sets *sets;
	size_t set;
	struct device device;
	struct pmuctl_config config;
	struct pmuctl_event *group;
};

static bool needs_counter(const struct trial *trial, size_t index)
{
	return trial->sets->of[index] == trial->set &&
	       trial->list->events[index].type != PMUCTL_TYPE_SOFTWARE;
}

static bool is_core(const struct device *device, uint32_t id)
{
	const struct pmuctl_machine *machine = &resolve_catalog(device)->machine;

	pmuctl_for_each_known(pmu, machine) {
		if (pmu->id == id)
			return pmu->flags & PMUCTL_PMU_CORE;
	}
	return false;
}

/* Events fit together if the module would take them as one group. */
static bool fits_pmu(struct trial *trial, uint32_t pmu)
{
	struct pmuctl_config *config = &trial->config;
	bool takes_plain_events = pmu && is_core(&trial->device, pmu);
	int err;

	config->nr_events = 0;
	for (size_t i = 0; i < trial->list->nr; i++) {
		struct pmuctl_event event = trial->list->events[i];

		/* One that names no PMU needs a counter on each kind of core. */
		if (!event.pmu && takes_plain_events)
			event.pmu = pmu;
		if (!needs_counter(trial, i) || event.pmu != pmu)
			continue;
		event.flags &= ~(GROUP_FLAGS | PMUCTL_EVENT_GROUPED | PMUCTL_EVENT_CGROUP);
		event.flags |= config->nr_events ? PMUCTL_EVENT_GROUPED : 0;
		event.cgroup_fd = 0;
		trial->group[config->nr_events++] = event;
	}
	err = pmuctl_configure(trial->device.monitor, config);
	if (!config->refusal.reason)
		device_expect(err, "check the events");
	return !config->refusal.reason;
}

static bool is_first_of_pmu(const struct trial *trial, size_t index)
{
	for (size_t i = 0; i < index; i++) {
		if (needs_counter(trial, i) &&
		    trial->list->events[i].pmu == trial->list->events[index].pmu)
			return false;
	}
	return true;
}

static bool fits(struct trial *trial)
{
	size_t last_leader = NO_SET, nr_groups = 0;
	bool has_exclusive = false;

	for (size_t i = 0; i < trial->list->nr; i++) {
		size_t leader = event_list_leader(trial->list, i);

		if (!needs_counter(trial, i))
			continue;
		if (is_first_of_pmu(trial, i) && !fits_pmu(trial, trial->list->events[i].pmu))
			return false;
		nr_groups += leader != last_leader;
		last_leader = leader;
		has_exclusive |= trial->list->events[leader].flags & PMUCTL_EVENT_EXCLUSIVE;
	}
	return !has_exclusive || nr_groups == 1;
}

/* In the first set that has room. If not even a new one has, they will take turns there. */
static void place(struct sets *sets, struct trial *trial, const size_t *bundles, size_t first)
{
	for (trial->set = 0;; trial->set++) {
		for (size_t i = first; i < trial->list->nr; i++) {
			if (bundles[i] == first)
				sets->of[i] = trial->set;
		}
		if (trial->set == sets->nr) {
			sets->nr++;
			return;
		}
		if (fits(trial))
			return;
	}
}

static void join(size_t *bundles, size_t nr, size_t a, size_t b)
{
	size_t kept = MIN(bundles[a], bundles[b]), gone = MAX(bundles[a], bundles[b]);

	for (size_t i = gone; i < nr; i++) {
		if (bundles[i] == gone)
			bundles[i] = kept;
	}
}

/* A metric's inputs are the events that can spoil it. row is all exact. */
static void join_inputs(size_t *bundles, const struct event_list *list,
			const struct metrics *metrics, size_t index, struct pmuctl_value *row)
{
	size_t one = metrics_evaluate(metrics, index, list, row, 1).event;

	for (size_t i = 0; i < list->nr; i++) {
		row[i].state = PMUCTL_STATE_SPOILED;
		if (metrics_evaluate(metrics, index, list, row, 1).state == PMUCTL_STATE_SPOILED)
			join(bundles, list->nr, one, i);
		row[i].state = PMUCTL_STATE_EXACT;
	}
}

/* For each event, the first of those that it must stay with. To free. */
static size_t *bundle(const struct event_list *list, const struct metrics *metrics)
{
	struct pmuctl_value *row = allocate(list->nr, sizeof(*row));
	size_t *bundles = allocate(list->nr, sizeof(*bundles));

	for (size_t i = 0; i < list->nr; i++) {
		bundles[i] = event_list_leader(list, i);
		row[i].state = PMUCTL_STATE_EXACT;
	}
	for (size_t i = 0; i < metrics_count(metrics, list); i++)
		join_inputs(bundles, list, metrics, i, row);
	free(row);
	return bundles;
}

void sets_init(struct sets *sets, size_t nr_events)
{
	*sets = (struct sets){ 1, allocate(nr_events, sizeof(*sets->of)) };
}

void sets_divide(struct sets *sets, const struct event_list *list, const struct metrics *metrics,
		 const struct pmuctl_config *config)
{
	struct trial trial = { list, sets, .config = *config };
	size_t *bundles = bundle(list, metrics);

	trial.group = allocate(list->nr, sizeof(*trial.group));
	trial.config.events = (uintptr_t)trial.group;
	trial.config.flags = PMUCTL_CONFIG_CHECK;
	device_open(&trial.device);

	sets->nr = 0;
	for (size_t i = 0; i < list->nr; i++)
		sets->of[i] = NO_SET;
	for (size_t i = 0; i < list->nr; i++) {
		if (bundles[i] == i)
			place(sets, &trial, bundles, i);
	}
	pmuctl_close(trial.device.monitor);
	free(trial.group);
	free(bundles);
}

void sets_free(struct sets *sets)
{
	free(sets->of);
}
