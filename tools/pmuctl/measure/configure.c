// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <unistd.h>

#include "measure/configure.h"
#include "measure/refusal.h"
#include "measure/resolve.h"
#include "util/memory.h"

static bool is_missing(uint32_t reason)
{
	return reason == PMUCTL_REASON_NO_EVENT || refusal_absence(reason);
}

static bool is_busy(uint32_t reason)
{
	return reason == PMUCTL_REASON_PERF_BUSY || reason == PMUCTL_REASON_WATCHDOG_BUSY ||
	       reason == PMUCTL_REASON_FIRMWARE_BUSY;
}

/* Its PMU is there, but not for this kind of event or these CPUs. */
static bool is_misplaced(const struct event_list *list, const struct pmuctl_refusal *refusal)
{
	return refusal->reason == PMUCTL_REASON_NO_PMU && list->events[refusal->index].pmu;
}

static bool are_alike(const struct pmuctl_event *a, const struct pmuctl_event *b)
{
	return a->type == b->type && a->pmu == b->pmu && a->config == b->config &&
	       a->config1 == b->config1 && a->counters == b->counters;
}

/* Its copies go with it, or each cgroup would cost a try. Fails if no other would be left. */
static bool make_optional(struct event_list *list, const struct pmuctl_event *missing)
{
	bool others = false;

	for (size_t i = 0; i < list->nr; i++) {
		others |= !(list->events[i].flags & PMUCTL_EVENT_OPTIONAL) &&
			  !are_alike(&list->events[i], missing);
	}
	for (size_t i = 0; others && i < list->nr; i++) {
		if (are_alike(&list->events[i], missing))
			list->events[i].flags |= PMUCTL_EVENT_OPTIONAL;
	}
	return others;
}

/* Returns whether it has changed the request so that it is worth another try. */
static bool work_around(struct event_list *list, struct configuration *how)
{
	const struct pmuctl_refusal *refusal = &how->config.refusal;
	struct pmuctl_event *event;

	if (refusal->reason == PMUCTL_REASON_RING_MEMORY && how->least_ring_pages &&
	    how->config.ring_pages > how->least_ring_pages) {
		how->config.ring_pages /= 2;
		return true;
	}
	if (refusal->index == PMUCTL_NO_INDEX)
		return false;
	event = &list->events[refusal->index];

	if (refusal->reason == PMUCTL_REASON_WATCHDOG_BUSY && !geteuid() &&
	    !(how->config.flags & PMUCTL_CONFIG_PARK_WATCHDOG)) {
		how->config.flags |= PMUCTL_CONFIG_PARK_WATCHDOG;
		return true;
	}
	if (is_missing(refusal->reason) && how->allow_missing && !is_misplaced(list, refusal) &&
	    !(event->flags & PMUCTL_EVENT_OPTIONAL) && make_optional(list, event)) {
		if (!how->absence)
			how->absence = refusal_absence(refusal->reason);
		return true;
	}
	if (list->labels[refusal->index].is_weak &&
	    pmuctl_break_group(list->events, list->nr, refusal)) {
		notice("breaking up the weak group of %s, as its events cannot count together",
		       list->labels[refusal->index].name);
		return true;
	}
	/* perf does the same, in silence. */
	if (refusal->reason == PMUCTL_REASON_SHORT_PERIOD && event->type != PMUCTL_TYPE_SOFTWARE) {
		event->period = refusal->detail;
		notice("raising the period of %s to %llu, the least that this CPU can do",
		       list->labels[refusal->index].name, event->period);
		return true;
	}
	return false;
}

static char *explain(const struct session *session, const struct pmuctl_refusal *refusal)
{
	struct pmuctl_pmu_info pmu = {};
	const struct event_label *label;

	while (refusal->reason == PMUCTL_REASON_PERF_BUSY &&
	       device_next_pmu(&session->device, &pmu, NULL)) {
		if (pmu.obstacle.reason == PMUCTL_REASON_PERF_BUSY)
			return refusal_explain_holders(pmu.holders, PMUCTL_MAX_HOLDERS);
	}
	if (refusal->reason == PMUCTL_REASON_CPUS_DENIED && cgroups_are_chosen(&session->cgroups))
		return format_string("no permission to measure cgroups; " AS_ROOT);
	if (refusal->reason == PMUCTL_REASON_CPUS_DENIED && session->takes_no_command)
		return format_string("%s; name a process with -p, or " AS_ROOT,
				     pmuctl_reason_text(refusal->reason));
	if (refusal->index == PMUCTL_NO_INDEX)
		return refusal_explain(refusal, NULL);

	label = &session->events.labels[refusal->index];
	if (is_misplaced(&session->events, refusal))
		return format_string("%s: %s does not take this event, or serves none of the chosen CPUs; see 'pmuctl info'",
				     label->name, label->pmu ? label->pmu : "its PMU");
	if (refusal->reason == PMUCTL_REASON_BAD_CGROUP)
		return refusal_explain(refusal, label->cgroup);
	return refusal_explain_event(refusal, label->name, &session->events.events[refusal->index]);
}

static void give_up(struct session *session, const struct pmuctl_refusal *refusal,
		    const char *instead)
{
	const char *absence = refusal_absence(refusal->reason);
	char *explanation = explain(session, refusal);

	if (!instead || !(is_busy(refusal->reason) || is_missing(refusal->reason) ||
			  refusal->reason == PMUCTL_REASON_NO_SAMPLING))
		fail("%s", explanation);
	notice("%s: %s", instead, absence ? absence : explanation);
	free(explanation);
	event_list_free(&session->events);
}

static void describe(struct pmuctl_config *config, const struct session *session)
{
	const struct target *target = &session->target;

	config->size = sizeof(*config);
	config->events = (uintptr_t)session->events.events;
	config->nr_events = session->events.nr;
	config->event_size = sizeof(*session->events.events);
	config->target = target->whole_cpus ? PMUCTL_TARGET_CPUS : PMUCTL_TARGET_TASKS;
	config->rotation_us = session->rotation_us;
	if (target->some_cpus) {
		config->cpus = (uintptr_t)&target->cpus;
		config->cpus_size = sizeof(target->cpus);
	}
}

/* perf takes them, and the encodings that it lists have them. */
static void drop_periods(struct event_list *list)
{
	bool had_any = false;

	for (size_t i = 0; i < list->nr; i++) {
		had_any |= list->events[i].period;
		list->events[i].period = 0;
		list->events[i].flags &= ~PMUCTL_EVENT_FREQUENCY;
	}
	if (had_any)
		notice("the terms period and freq do not change a count; to sample, use 'pmuctl record'");
}

/* It is back already if the counters turned out not to count. */
static bool watchdog_is_parked(struct device *device)
{
	device_expect(pmuctl_get_info(device->monitor, &device->info), "query the module");
	return device->info.status & PMUCTL_STATUS_WATCHDOG_PARKED;
}

bool configure_events(struct session *session, struct configuration *how, const char *instead)
{
	struct pmuctl_config *config = &how->config;
	bool lost_kernel_mode = false;
	int err;

	if (!config->sample_fields)
		drop_periods(&session->events);
	resolve_pmu_events(&session->device, &session->events);
	if (!(session->device.info.rights & PMUCTL_RIGHT_KERNEL))
		lost_kernel_mode = event_list_default_to_user(&session->events);
	cgroups_apply(&session->cgroups, &session->events, session->device.info.max_events);
	describe(config, session);

	config->flags &= ~PMUCTL_CONFIG_PARK_WATCHDOG;
	do {
		err = pmuctl_configure(session->device.monitor, config);
	} while (config->refusal.reason && work_around(&session->events, how));

	if (config->refusal.reason) {
		give_up(session, &config->refusal, instead);
		return false;
	}
	device_expect(err, "configure the events");
	/* A count has its name beside it, which says so. */
	if (lost_kernel_mode && config->sample_fields)
		notice("sampling user mode only; for the kernel too, " AS_ROOT);
	if (config->flags & PMUCTL_CONFIG_PARK_WATCHDOG && watchdog_is_parked(&session->device))
		notice("parked the NMI watchdog, which held the counters; it comes back when they are free");
	return true;
}
