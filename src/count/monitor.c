// SPDX-License-Identifier: GPL-2.0-only
/* A monitor's life: open, configure, close. */
#include <linux/cpu.h>
#include <linux/slab.h>

#include "abi/copy.h"
#include "abi/refusal.h"
#include "bounds.h"
#include "count/control.h"
#include "count/footprint.h"
#include "count/hotplug.h"
#include "count/interval.h"
#include "count/layout.h"
#include "count/monitor.h"
#include "count/plan.h"
#include "pmu/registry.h"
#include "sample/buffers.h"
#include "sample/sideband.h"
#include "task/cgroup.h"
#include "task/direct.h"
#include "task/hooks.h"

#define KNOWN_FLAGS	(PMUCTL_CONFIG_CHECK | PMUCTL_CONFIG_SIDEBAND | \
			 PMUCTL_CONFIG_PARK_WATCHDOG | PMUCTL_CONFIG_NO_USER_CHAIN | \
			 PMUCTL_CONFIG_WAKE_ON_MAP | PMUCTL_CONFIG_READ_ONLY_MAPS | \
			 PMUCTL_CONFIG_BY_TASK | PMUCTL_CONFIG_NO_MAPS)

struct workqueue_struct *pmuctl_workqueue;
static atomic_long_t closed_bytes;

static void wake_readers(struct irq_work *work)
{
	wake_up_all(&container_of(work, struct pmuctl_monitor, wake)->readers);
}

static struct cpumask *mask_at(struct pmuctl_monitor *monitor, unsigned int index)
{
	return (void *)monitor->masks + index * cpumask_size();
}

struct pmuctl_monitor *pmuctl_monitor_open(const struct file *file)
{
	struct pmuctl_monitor *monitor;

	monitor = kzalloc(sizeof(*monitor) + PMUCTL_NR_MASKS * cpumask_size(), GFP_KERNEL_ACCOUNT);
	if (!monitor)
		return NULL;
	monitor->request.cpus = mask_at(monitor, 0);
	monitor->visited = mask_at(monitor, 1);
	monitor->started = mask_at(monitor, 2);
	monitor->to_call = mask_at(monitor, 3);
	monitor->selected = mask_at(monitor, 4);
	monitor->changed = mask_at(monitor, PMUCTL_NR_MASKS - 1);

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
	u32 nearest = clamp(config->rotation_us, PMUCTL_MIN_TURN_US, PMUCTL_MAX_TURN_US);
	u64 interval = clamp(config->interval_ns, PMUCTL_MIN_INTERVAL_NS, PMUCTL_MAX_INTERVAL_NS);

	if (config->flags & ~KNOWN_FLAGS || config->reserved ||
	    (config->target != PMUCTL_TARGET_CPUS &&
	     config->target != PMUCTL_TARGET_TASKS))
		return pmuctl_refuse(refusal, PMUCTL_REASON_MALFORMED);
	if (!config->nr_events || config->nr_events > PMUCTL_MAX_EVENTS)
		return pmuctl_refuse_with(refusal, PMUCTL_REASON_EVENT_LIMIT,
					  PMUCTL_MAX_EVENTS);
	if (config->rotation_us && config->rotation_us != nearest)
		return pmuctl_refuse_with(refusal, PMUCTL_REASON_BAD_ROTATION, nearest);
	if (config->interval_ns && config->interval_ns != interval)
		return pmuctl_refuse_with(refusal, PMUCTL_REASON_BAD_INTERVAL, interval);
	if (config->flags & PMUCTL_CONFIG_BY_TASK && config->target != PMUCTL_TARGET_TASKS)
		return pmuctl_refuse(refusal, PMUCTL_REASON_NOT_FOR_TASKS);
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
				config->event_size, offsetofend(struct pmuctl_event, counters));
	if (err)
		return err;

	request->target = config->target;
	request->all_cpus = !config->cpus;
	request->turn_ns = (u64)(config->rotation_us ?: PMUCTL_DEFAULT_TURN_US) * NSEC_PER_USEC;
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

	/* A PMU must not gain a CPU, and with it events, between the check and the plan. */
	cpus_read_lock();
	err = pmuctl_events_check(&monitor->request, monitor->opener.rights, refusal) ?:
	      pmuctl_buffers_check(monitor, config) ?:
	      pmuctl_plans_make(&monitor->plans, &monitor->request, refusal);
	cpus_read_unlock();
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

static int lay_out(struct pmuctl_monitor *monitor, struct pmuctl_config *config)
{
	int err;

	if (pmuctl_layout_create(monitor) ||
	    (config->flags & PMUCTL_CONFIG_BY_TASK && pmuctl_layout_prepare_accounts(monitor)))
		return pmuctl_refuse(&config->refusal, PMUCTL_REASON_NO_MEMORY);
	err = pmuctl_buffers_create(monitor, config);
	if (!err && (pmuctl_interval_create(monitor) || pmuctl_hotplug_add(monitor)))
		return pmuctl_refuse(&config->refusal, PMUCTL_REASON_NO_MEMORY);
	return err;
}

static int get_hooks(struct pmuctl_monitor *monitor, struct pmuctl_refusal *refusal)
{
	monitor->hooks = pmuctl_plans_hooks(&monitor->plans);
	if (monitor->request.target == PMUCTL_TARGET_TASKS)
		monitor->hooks |= PMUCTL_HOOKS_FOR_TASKS;
	if (monitor->request.has_cgroups)
		monitor->hooks |= PMUCTL_HOOKS_FOR_CGROUPS;
	if (monitor->sideband)
		monitor->hooks |= PMUCTL_HOOKS_FOR_SIDEBAND;
	if (monitor->wants_maps)
		monitor->hooks |= BIT(PMUCTL_HOOK_MAP);
	return pmuctl_hooks_get(monitor->hooks, refusal);
}

/* Frees what configuring allocates, however far that came. */
static void free_configuration(struct pmuctl_monitor *monitor)
{
	pmuctl_bill_close(&monitor->bill);
	pmuctl_interval_destroy(monitor);
	pmuctl_buffers_destroy(monitor);
	pmuctl_layout_destroy(monitor);
	pmuctl_plans_free(&monitor->plans);
	pmuctl_parts_free(&monitor->request);
	kvfree(monitor->request.events);
	monitor->request.events = NULL;
	cpumask_clear(monitor->request.cpus);
	cpumask_clear(monitor->visited);
}

/* Memory is charged before it is taken: a caller can stall in the copy, or at a lock. */
static int take_request(struct pmuctl_monitor *monitor, struct pmuctl_config *config)
{
	struct pmuctl_request *request = &monitor->request;
	struct pmuctl_refusal *refusal = &config->refusal;
	struct pmuctl_bill *bill = &monitor->bill;

	return pmuctl_bill_open(bill, &monitor->opener, refusal) ?:
	       pmuctl_bill_charge(bill, pmuctl_footprint_of_events(config->nr_events), refusal) ?:
	       copy_request(request, config) ?:
	       pmuctl_parts_make(request, refusal) ?:
	       pmuctl_bill_charge(bill, pmuctl_footprint_of_sites(request, config), refusal);
}

int pmuctl_monitor_configure(struct pmuctl_monitor *monitor,
			     struct pmuctl_config *config)
{
	int err;

	lockdep_assert_held(&monitor->lock);

	if (monitor->configured)
		return pmuctl_refuse(&config->refusal, PMUCTL_REASON_CONFIGURED);

	err = check_config(monitor, config) ?:
	      pmuctl_format_init(&monitor->format, config) ?:
	      take_request(monitor, config) ?:
	      plan_and_claim(monitor, config);
	if (err || config->flags & PMUCTL_CONFIG_CHECK)
		goto free;

	monitor->sideband = config->flags & PMUCTL_CONFIG_SIDEBAND;
	monitor->wants_maps = monitor->sideband && !(config->flags & PMUCTL_CONFIG_NO_MAPS);
	monitor->wakes_on_map = config->flags & PMUCTL_CONFIG_WAKE_ON_MAP;
	monitor->wants_read_only_maps = config->flags & PMUCTL_CONFIG_READ_ONLY_MAPS;
	monitor->interval_ns = config->interval_ns;
	err = get_hooks(monitor, &config->refusal);
	if (err)
		goto release;
	err = lay_out(monitor, config);
	if (err)
		goto unhook;

	if (config->flags & PMUCTL_CONFIG_BY_TASK)
		pmuctl_members_keep_accounts(&monitor->members, config->nr_events, &monitor->bill);
	pmuctl_cgroup_add(&monitor->request);
	pmuctl_sideband_add(monitor);
	/* Pairs with the acquire in pmuctl_monitor_is_configured(). */
	smp_store_release(&monitor->configured, true);
	return 0;

unhook:
	pmuctl_hooks_put(monitor->hooks);
release:
	release_pmus(monitor);
free:
	free_configuration(monitor);
	return err;
}

/* When no hook can see the monitor. */
static void destroy_monitor(struct pmuctl_monitor *monitor)
{
	/* With PREEMPT_RT this waits for a grace period. */
	if (monitor->configured)
		irq_work_sync(&monitor->wake);
	pmuctl_members_destroy(&monitor->members);
	pmuctl_direct_destroy(monitor);
	free_configuration(monitor);
	pmuctl_opener_put(&monitor->opener);
	atomic_long_sub(monitor->closed_bytes, &closed_bytes);
	kfree(monitor);
}

static void destroy_in_worker(struct work_struct *work)
{
	destroy_monitor(container_of(to_rcu_work(work), struct pmuctl_monitor, destroy));
}

/* Its quota is free again, so a caller who closes faster than the worker frees must wait. */
static void destroy_after_grace_period(struct pmuctl_monitor *monitor)
{
	long most = (totalram_pages() << PAGE_SHIFT) / PMUCTL_CLOSED_MEMORY_SHARE;

	if (atomic_long_add_return(monitor->closed_bytes, &closed_bytes) > most) {
		synchronize_rcu();
		destroy_monitor(monitor);
		return;
	}
	INIT_RCU_WORK(&monitor->destroy, destroy_in_worker);
	queue_rcu_work(pmuctl_workqueue, &monitor->destroy);
}

void pmuctl_monitor_close(struct pmuctl_monitor *monitor)
{
	if (!monitor->configured) {
		destroy_monitor(monitor);
		return;
	}

	/* Stop the hardware, */
	pmuctl_control_close(monitor);

	/* unpublish, */
	pmuctl_sideband_remove(monitor);
	pmuctl_hotplug_remove(monitor);
	pmuctl_cgroup_remove(&monitor->request);
	pmuctl_members_remove_all(&monitor->members);
	pmuctl_interval_cancel(monitor);

	/* and give back all that the caller may want again at once. */
	pmuctl_direct_revoke(monitor);
	pmuctl_hooks_put(monitor->hooks);
	monitor->closed_bytes = pmuctl_bill_close(&monitor->bill);
	release_pmus(monitor);

	destroy_after_grace_period(monitor);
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
