// SPDX-License-Identifier: GPL-2.0-only
/* Gathers the sites' counts, and says how far each can be trusted. */
#include <linux/jiffies.h>
#include <linux/smp.h>

#include "abi/copy.h"
#include "count/domain.h"
#include "count/read.h"
#include "count/section.h"
#include "count/site.h"
#include "sample/sampler.h"

/* No counter is this fast: it would take 512 events in each cycle, at 8 GHz. */
#define MOST_EVENTS_PER_NS	4096

static void snapshot_here(void *data)
{
	struct pmuctl_monitor *monitor = data;

	guard(pmuctl_section)();
	pmuctl_site_snapshot(monitor->sites[smp_processor_id()]);
}

/* Only a CPU that is counting right now is interrupted. */
static void take_snapshots(struct pmuctl_monitor *monitor)
{
	unsigned int cpu;

	cpumask_clear(monitor->to_call);
	/* With preemption off, a CPU that is seen active cannot go offline. */
	guard(preempt)();
	for_each_cpu(cpu, monitor->visited) {
		if (!pmuctl_site_try_snapshot(monitor->sites[cpu]))
			__cpumask_set_cpu(cpu, monitor->to_call);
	}
	on_each_cpu_mask(monitor->to_call, snapshot_here, monitor, true);
}

/* A write to a counter that its driver cannot notice still makes the count leap. */
static bool is_beyond_belief(const struct pmuctl_value *value)
{
	/* The clock may move in ticks. */
	return value->count / MOST_EVENTS_PER_NS > value->time_running + TICK_NSEC;
}

static enum pmuctl_state judge(const struct pmuctl_monitor *monitor,
			       const struct pmuctl_value *value, bool spoiled)
{
	if (!value->time_running)
		return PMUCTL_STATE_NEVER_SCHEDULED;
	if (spoiled || is_beyond_belief(value))
		return PMUCTL_STATE_SPOILED;
	if (READ_ONCE(monitor->incomplete))
		return PMUCTL_STATE_INCOMPLETE;
	if (value->time_running < value->time_enabled)
		return PMUCTL_STATE_SCALED;
	return PMUCTL_STATE_EXACT;
}

static void sum_sites(const struct pmuctl_monitor *monitor, u32 index,
		      struct pmuctl_value *value)
{
	const struct cpumask *cpus = value->row == PMUCTL_ROW_TOTAL ? monitor->visited :
								      cpumask_of(value->row);
	bool spoiled = false;
	unsigned int cpu;

	for_each_cpu_and(cpu, cpus, monitor->request.events[index].cpus) {
		const struct pmuctl_snapshot *now = monitor->sites[cpu]->latest;
		const struct pmuctl_snapshot *then = monitor->sites[cpu]->at_reset;

		value->count += now->events[index].count - then->events[index].count;
		value->time_enabled += now->time_enabled - then->time_enabled;
		value->time_running += now->events[index].time_running -
				       then->events[index].time_running;
		spoiled |= now->events[index].nr_spoils != then->events[index].nr_spoils;
	}
	value->state = judge(monitor, value, spoiled);
}

static void sum_event(struct pmuctl_monitor *monitor, u32 index, struct pmuctl_value *value)
{
	const struct pmuctl_listed *listed = &monitor->request.events[index];

	if (!listed->cpus)
		value->state = PMUCTL_STATE_UNSUPPORTED;
	else if (listed->in_domains)
		pmuctl_domains_sum(monitor->domains, index, value);
	else
		sum_sites(monitor, index, value);
}

static int put_row(struct pmuctl_monitor *monitor,
		   const struct pmuctl_array *array, u32 position, u32 row)
{
	u32 nr_events = monitor->request.nr_events;

	for (u32 i = 0; i < nr_events; i++) {
		struct pmuctl_value value = { .row = row };
		int err;

		sum_event(monitor, i, &value);
		err = pmuctl_array_put(array, position * nr_events + i, &value,
				       sizeof(value));
		if (err)
			return err;
	}
	return 0;
}

static int open_reply(struct pmuctl_array *array, const struct pmuctl_read *request,
		      size_t element_size, u32 needed)
{
	int err = pmuctl_array_init(array, request->values, request->nr_values,
				    request->value_size, element_size);

	if (err)
		return err;
	return array->length < needed ? -ENOSPC : 0;
}

int pmuctl_read_values(struct pmuctl_monitor *monitor,
		       const struct pmuctl_read *request)
{
	bool by_cpu = request->rows == PMUCTL_ROWS_BY_CPU;
	u32 nr_rows = by_cpu ? cpumask_weight(monitor->request.cpus) : 1;
	struct pmuctl_array array;
	unsigned int cpu;
	u32 position = 0;
	int err;

	if (!by_cpu && request->rows != PMUCTL_ROWS_TOTAL)
		return -EINVAL;
	err = open_reply(&array, request, sizeof(struct pmuctl_value),
			 nr_rows * monitor->request.nr_events);
	if (err)
		return err;

	take_snapshots(monitor);
	pmuctl_domains_update(monitor->domains);
	if (!by_cpu)
		return put_row(monitor, &array, 0, PMUCTL_ROW_TOTAL) ?: nr_rows;

	for_each_cpu(cpu, monitor->request.cpus) {
		err = put_row(monitor, &array, position++, cpu);
		if (err)
			return err;
		cond_resched();
	}
	return nr_rows;
}

static void add_ledgers(const struct pmuctl_site *site, struct pmuctl_ledger *ledgers)
{
	for (unsigned int i = 0; i < site->nr_contexts; i++) {
		const struct pmuctl_context *context = &site->contexts[i];

		for (u32 j = 0; j < context->plan->nr_events; j++) {
			const struct pmuctl_counter *counter = &context->counters[j];

			if (counter->sampler)
				pmuctl_sampler_add_ledger(counter->sampler,
							  &ledgers[counter->event->index]);
		}
	}
}

int pmuctl_read_ledgers(struct pmuctl_monitor *monitor,
			const struct pmuctl_read *request)
{
	u32 nr_events = monitor->request.nr_events;
	struct pmuctl_ledger *ledgers;
	struct pmuctl_array array;
	unsigned int cpu;
	int err;

	if (request->rows != PMUCTL_ROWS_TOTAL)
		return -EINVAL;
	err = open_reply(&array, request, sizeof(*ledgers), nr_events);
	if (err)
		return err;
	if (monitor->state != PMUCTL_MONITOR_STOPPED)
		return -EBUSY;

	ledgers = kvcalloc(nr_events, sizeof(*ledgers), GFP_KERNEL_ACCOUNT);
	if (!ledgers)
		return -ENOMEM;
	for_each_cpu(cpu, monitor->visited)
		add_ledgers(monitor->sites[cpu], ledgers);
	for (u32 i = 0; i < nr_events && !err; i++)
		err = pmuctl_array_put(&array, i, &ledgers[i], sizeof(*ledgers));
	kvfree(ledgers);
	return err ?: 1;
}

void pmuctl_read_reset(struct pmuctl_monitor *monitor)
{
	unsigned int cpu;

	take_snapshots(monitor);
	pmuctl_domains_reset(monitor->domains);
	for_each_cpu(cpu, monitor->visited) {
		struct pmuctl_site *site = monitor->sites[cpu];

		memcpy(site->at_reset, site->latest,
		       struct_size(site->latest, events, monitor->request.nr_events));
	}
}
