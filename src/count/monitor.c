// SPDX-License-Identifier: GPL-2.0-only
/* A monitor's life: open, configure, start and stop, close. */
#include <linux/slab.h>
#include <linux/smp.h>

#include "abi/copy.h"
#include "abi/refusal.h"
#include "bounds.h"
#include "count/domain.h"
#include "count/hotplug.h"
#include "count/monitor.h"
#include "count/section.h"
#include "count/site.h"
#include "pmu/registry.h"
#include "sample/buffers.h"
#include "sample/sideband.h"
#include "task/hooks.h"

#define KNOWN_FLAGS	(PMUCTL_CONFIG_CHECK | PMUCTL_CONFIG_SIDEBAND | \
			 PMUCTL_CONFIG_PARK_WATCHDOG)

struct workqueue_struct *pmuctl_workqueue;

static void wake_readers(struct irq_work *work)
{
	wake_up_all(&container_of(work, struct pmuctl_monitor, wake)->readers);
}

static void free_monitor(struct pmuctl_monitor *monitor)
{
	free_cpumask_var(monitor->to_call);
	free_cpumask_var(monitor->visited);
	free_cpumask_var(monitor->request.cpus);
	kfree(monitor);
}

struct pmuctl_monitor *pmuctl_monitor_open(const struct file *file)
{
	struct pmuctl_monitor *monitor = kzalloc(sizeof(*monitor), GFP_KERNEL_ACCOUNT);

	if (!monitor)
		return NULL;
	if (!zalloc_cpumask_var(&monitor->request.cpus, GFP_KERNEL_ACCOUNT) ||
	    !zalloc_cpumask_var(&monitor->visited, GFP_KERNEL_ACCOUNT) ||
	    !zalloc_cpumask_var(&monitor->to_call, GFP_KERNEL_ACCOUNT)) {
		free_monitor(monitor);
		return NULL;
	}

	pmuctl_opener_get(&monitor->opener, file);
	pmuctl_members_init(&monitor->members, monitor->opener.memcg);
	INIT_LIST_HEAD(&monitor->plans);
	mutex_init(&monitor->lock);
	init_waitqueue_head(&monitor->readers);
	init_irq_work(&monitor->wake, wake_readers);
	return monitor;
}

static int check_config(const struct pmuctl_monitor *monitor,
			struct pmuctl_config *config)
{
	struct pmuctl_refusal *refusal = &config->refusal;

	if (config->flags & ~KNOWN_FLAGS ||
	    config->sample_fields & ~PMUCTL_SAMPLE_FIELDS ||
	    (config->target != PMUCTL_TARGET_CPUS &&
	     config->target != PMUCTL_TARGET_TASKS))
		return pmuctl_refuse(refusal, PMUCTL_REASON_MALFORMED);
	if (!config->nr_events || config->nr_events > PMUCTL_MAX_EVENTS)
		return pmuctl_refuse_with(refusal, PMUCTL_REASON_EVENT_LIMIT,
					  PMUCTL_MAX_EVENTS);
	if (config->target == PMUCTL_TARGET_CPUS &&
	    !(monitor->opener.rights & PMUCTL_RIGHT_CPUS))
		return pmuctl_refuse(refusal, PMUCTL_REASON_CPUS_DENIED);
	return 0;
}

static int copy_request(struct pmuctl_request *request, struct pmuctl_config *config)
{
	struct pmuctl_array array;
	int err;

	err = pmuctl_array_init(&array, config->events, config->nr_events,
				config->event_size, sizeof(struct pmuctl_event));
	if (err)
		return err;

	request->target = config->target;
	request->all_cpus = !config->cpus;
	request->nr_events = config->nr_events;
	request->events = kvcalloc(config->nr_events, sizeof(*request->events),
				   GFP_KERNEL_ACCOUNT);
	if (!request->events)
		return pmuctl_refuse(&config->refusal, PMUCTL_REASON_NO_MEMORY);

	for (u32 i = 0; i < array.length; i++) {
		err = pmuctl_array_get(&array, i, &request->events[i].request,
				       sizeof(struct pmuctl_event));
		if (err)
			return err;
	}
	return pmuctl_copy_cpus_in(request->cpus, config->cpus, config->cpus_size,
				   &config->refusal);
}

static int try_plan_and_claim(struct pmuctl_monitor *monitor, struct pmuctl_config *config)
{
	bool may_park = config->flags & PMUCTL_CONFIG_PARK_WATCHDOG;
	struct pmuctl_refusal *refusal = &config->refusal;
	int err;

	err = pmuctl_events_check(&monitor->request, monitor->opener.rights, refusal) ?:
	      pmuctl_buffers_check(&monitor->request, config) ?:
	      pmuctl_plans_make(&monitor->plans, &monitor->request, refusal);
	if (err || config->flags & PMUCTL_CONFIG_CHECK)
		return err;
	return pmuctl_plans_claim(&monitor->plans, may_park, refusal);
}

/* Under one hold of the lock, so that no planned PMU can leave unclaimed. */
static int plan_and_claim(struct pmuctl_monitor *monitor, struct pmuctl_config *config)
{
	int err;

	guard(mutex)(&pmuctl_registry_lock);
	/* Each round has fewer counters or events to plan with, so they end. */
	while ((err = try_plan_and_claim(monitor, config)) == -EAGAIN)
		pmuctl_plans_free(&monitor->plans);
	return err;
}

static void release_pmus(struct pmuctl_monitor *monitor)
{
	guard(mutex)(&pmuctl_registry_lock);
	pmuctl_plans_release(&monitor->plans);
}

static int create_sites(struct pmuctl_monitor *monitor, struct pmuctl_refusal *refusal)
{
	unsigned int cpu;

	monitor->sites = kvcalloc(nr_cpu_ids, sizeof(*monitor->sites),
				  GFP_KERNEL_ACCOUNT);
	if (!monitor->sites)
		return pmuctl_refuse(refusal, PMUCTL_REASON_NO_MEMORY);

	/* A task may map code on one CPU and run it on another. */
	for_each_possible_cpu(cpu) {
		if (!cpumask_test_cpu(cpu, monitor->request.cpus) &&
		    !(monitor->sideband && cpu_present(cpu)))
			continue;
		monitor->sites[cpu] = pmuctl_site_create(monitor, cpu);
		if (!monitor->sites[cpu])
			return pmuctl_refuse(refusal, PMUCTL_REASON_NO_MEMORY);
	}
	return 0;
}

static int get_hooks(struct pmuctl_monitor *monitor, struct pmuctl_refusal *refusal)
{
	monitor->hooks = pmuctl_plans_hooks(&monitor->plans);
	if (monitor->request.target == PMUCTL_TARGET_TASKS)
		monitor->hooks |= PMUCTL_HOOKS_FOR_TASKS;
	if (monitor->sideband)
		monitor->hooks |= PMUCTL_HOOKS_FOR_SIDEBAND;
	return pmuctl_hooks_get(monitor->hooks, refusal);
}

/* Frees what configuring allocates, however far that came. */
static void free_configuration(struct pmuctl_monitor *monitor)
{
	for (unsigned int cpu = 0; monitor->sites && cpu < nr_cpu_ids; cpu++) {
		struct pmuctl_site *site = monitor->sites[cpu];

		if (site) {
			pmuctl_ring_destroy(site->ring);
			pmuctl_site_destroy(site);
		}
	}
	kvfree(monitor->sites);
	monitor->sites = NULL;
	pmuctl_plans_free(&monitor->plans);
	kvfree(monitor->request.events);
	monitor->request.events = NULL;
	cpumask_clear(monitor->request.cpus);
}

int pmuctl_monitor_configure(struct pmuctl_monitor *monitor,
			     struct pmuctl_config *config)
{
	int err;

	lockdep_assert_held(&monitor->lock);

	if (monitor->configured)
		return pmuctl_refuse(&config->refusal, PMUCTL_REASON_CONFIGURED);

	err = check_config(monitor, config) ?:
	      copy_request(&monitor->request, config) ?:
	      plan_and_claim(monitor, config);
	if (err || config->flags & PMUCTL_CONFIG_CHECK)
		goto free;

	monitor->sample_fields = config->sample_fields;
	monitor->sideband = config->flags & PMUCTL_CONFIG_SIDEBAND;
	err = create_sites(monitor, &config->refusal) ?:
	      pmuctl_domains_create(monitor, &config->refusal) ?:
	      pmuctl_buffers_create(monitor, config) ?:
	      get_hooks(monitor, &config->refusal);
	if (err)
		goto release;

	if (config->target == PMUCTL_TARGET_CPUS) {
		pmuctl_hotplug_add(monitor);
		pmuctl_sideband_add(monitor);
	}
	/* Pairs with the acquire in pmuctl_monitor_is_configured(). */
	smp_store_release(&monitor->configured, true);
	return 0;

release:
	pmuctl_buffers_uncharge(monitor);
	pmuctl_domains_destroy(monitor);
	release_pmus(monitor);
free:
	free_configuration(monitor);
	return err;
}

static void obey_here(void *data)
{
	struct pmuctl_monitor *monitor = data;

	guard(pmuctl_section)();
	pmuctl_site_obey(monitor->sites[smp_processor_id()]);
}

/*
 * Hotplug need not be held off: a CPU has no site present once it is too far
 * down to take an IPI.
 */
void pmuctl_monitor_set_state(struct pmuctl_monitor *monitor,
			      enum pmuctl_monitor_state state)
{
	unsigned int cpu;

	if (monitor->state == state)
		return;
	/* The domains' work is left out of the sites' counts. */
	if (state == PMUCTL_MONITOR_STARTED)
		pmuctl_domains_start(monitor->domains);

	WRITE_ONCE(monitor->state, state);
	/* Pairs with the barrier in pmuctl_site_arrive(). */
	smp_mb();

	cpumask_clear(monitor->to_call);
	for_each_cpu(cpu, monitor->visited) {
		/* Pairs with the release in pmuctl_site_depart(). */
		if (smp_load_acquire(&monitor->sites[cpu]->present))
			__cpumask_set_cpu(cpu, monitor->to_call);
	}
	on_each_cpu_mask(monitor->to_call, obey_here, monitor, true);

	if (state == PMUCTL_MONITOR_STOPPED)
		pmuctl_domains_stop(monitor->domains);
}

/* A grace period after the close, when no hook can see the monitor. */
static void destroy_monitor(struct work_struct *work)
{
	struct pmuctl_monitor *monitor =
		container_of(to_rcu_work(work), struct pmuctl_monitor, destroy);

	irq_work_sync(&monitor->wake);
	pmuctl_members_destroy(&monitor->members);
	free_configuration(monitor);
	pmuctl_opener_put(&monitor->opener);
	free_monitor(monitor);
}

void pmuctl_monitor_close(struct pmuctl_monitor *monitor)
{
	if (monitor->configured) {
		/* Stop the hardware, */
		pmuctl_monitor_set_state(monitor, PMUCTL_MONITOR_CLOSING);

		/* unpublish, */
		if (monitor->request.target == PMUCTL_TARGET_CPUS) {
			pmuctl_sideband_remove(monitor);
			pmuctl_hotplug_remove(monitor);
		}
		pmuctl_members_remove_all(&monitor->members);
		pmuctl_domains_destroy(monitor);

		/* and give back all that the caller may want again at once. */
		pmuctl_hooks_put(monitor->hooks);
		pmuctl_buffers_uncharge(monitor);
		release_pmus(monitor);
	}
	INIT_RCU_WORK(&monitor->destroy, destroy_monitor);
	queue_rcu_work(pmuctl_workqueue, &monitor->destroy);
}

int pmuctl_monitors_init(void)
{
	pmuctl_workqueue = alloc_workqueue("pmuctl", WQ_UNBOUND | WQ_HIGHPRI, 0);
	return pmuctl_workqueue ? 0 : -ENOMEM;
}

void pmuctl_monitors_exit(void)
{
	rcu_barrier();
	destroy_workqueue(pmuctl_workqueue);
}
