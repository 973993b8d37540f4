// SPDX-License-Identifier: GPL-2.0-only
#include <linux/cpu.h>

#include "count/control.h"
#include "count/interval.h"
#include "count/visit.h"

static bool is_present(const struct pmuctl_site *site)
{
	/* Pairs with the release in pmuctl_site_depart(). */
	return smp_load_acquire(&site->present);
}

static bool is_followed(const struct pmuctl_site *site)
{
	return !site->domain &&
	       (site->part->cgroup || site->monitor->request.target == PMUCTL_TARGET_TASKS);
}

/* One that is followed may be arriving just now. The others stay as they are. */
static bool may_be_active(struct pmuctl_site *site)
{
	return is_followed(site) ? is_present(site) : pmuctl_site_is_active(site);
}

/* Returns true if there were any. */
static bool forgive_evictions(struct pmuctl_site *site)
{
	struct pmuctl_context *context;
	bool any = false;

	pmuctl_for_each_context_of(context, site) {
		if (READ_ONCE(context->evicted_in) != context->epoch)
			continue;
		/* As in announce(). No epoch is 0, which a bid has that was never evicted. */
		smp_store_mb(context->epoch, context->epoch + 1 ?: 1);
		any = true;
	}
	return any;
}

static bool needs_start(struct pmuctl_site *site)
{
	if (!forgive_evictions(site) && !cpumask_test_cpu(site->cpu, site->monitor->changed))
		return false;
	/* Its cgroup may have been running since before the monitor was made. */
	if (site->part->cgroup)
		return site->has_work && cpu_online(site->cpu);
	return is_present(site);
}

static bool needs_snapshot(struct pmuctl_site *site)
{
	return !pmuctl_site_try_snapshot(site);
}

static bool take_as_zero(struct pmuctl_site *site)
{
	memcpy(site->at_reset, site->latest, pmuctl_snapshot_size(site));
	return false;
}

static const struct pmuctl_errand start = { needs_start, pmuctl_site_obey, .starts = true };
static const struct pmuctl_errand stop = { may_be_active, pmuctl_site_obey };
static const struct pmuctl_errand snapshot = { needs_snapshot, pmuctl_site_snapshot };
static const struct pmuctl_errand zero = { take_as_zero };

static void announce(struct pmuctl_monitor *monitor, const struct cpumask *cpus,
		     const struct pmuctl_errand *errand)
{
	/* Pairs with the barrier in pmuctl_site_arrive(). */
	smp_mb();
	pmuctl_visit(monitor, cpus, errand);
}

void pmuctl_control_start(struct pmuctl_monitor *monitor, const struct cpumask *cpus)
{
	cpus_read_lock();
	pmuctl_interval_begin(monitor);
	cpumask_andnot(monitor->changed, cpus, monitor->started);
	cpumask_or(monitor->started, monitor->started, cpus);
	announce(monitor, cpus, &start);
	cpus_read_unlock();
}

void pmuctl_control_stop(struct pmuctl_monitor *monitor, const struct cpumask *cpus)
{
	cpus_read_lock();
	cpumask_and(monitor->changed, cpus, monitor->started);
	cpumask_andnot(monitor->started, monitor->started, cpus);
	announce(monitor, monitor->changed, &stop);
	cpus_read_unlock();
}

void pmuctl_control_close(struct pmuctl_monitor *monitor)
{
	cpus_read_lock();
	WRITE_ONCE(monitor->closing, true);
	announce(monitor, monitor->request.cpus, &stop);
	cpus_read_unlock();
}

void pmuctl_control_snapshot(struct pmuctl_monitor *monitor, const struct cpumask *cpus)
{
	cpus_read_lock();
	pmuctl_visit(monitor, cpus, &snapshot);
	cpus_read_unlock();
}

/* Only its thread's CPU writes a direct reader's page, and accounts are not kept by CPU. */
int pmuctl_control_check_reset(const struct pmuctl_monitor *monitor, bool all_cpus)
{
	if (monitor->direct)
		return -EBUSY;
	return monitor->members.keeps_accounts && !all_cpus ? -EINVAL : 0;
}

void pmuctl_control_reset(struct pmuctl_monitor *monitor, const struct cpumask *cpus)
{
	cpus_read_lock();
	pmuctl_visit(monitor, cpus, &snapshot);
	pmuctl_visit(monitor, cpus, &zero);
	WRITE_ONCE(monitor->nr_resets, monitor->nr_resets + 1);
	cpus_read_unlock();
}
