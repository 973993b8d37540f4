// SPDX-License-Identifier: GPL-2.0-only
#include "count/control.h"
#include "count/interval.h"
#include "count/visit.h"

static bool is_present(const struct pmuctl_site *site)
{
	/* Pairs with the release in leave(), of site.c. */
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
	return pmuctl_site_is_active(site) || !pmuctl_site_try_snapshot(site);
}

static bool take_as_zero(struct pmuctl_site *site)
{
	memcpy(site->at_reset, site->latest, pmuctl_snapshot_size(site->part));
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

static void set_started(struct pmuctl_monitor *monitor, const struct cpumask *cpus, bool to)
{
	unsigned long *started = cpumask_bits(monitor->started);

	for (unsigned int i = 0; i < BITS_TO_LONGS(nr_cpu_ids); i++) {
		unsigned long changed = cpumask_bits(cpus)[i] & (to ? ~started[i] : started[i]);

		cpumask_bits(monitor->changed)[i] = changed;
		WRITE_ONCE(started[i], started[i] ^ changed);
	}
}

__flatten void pmuctl_control_start(struct pmuctl_monitor *monitor, const struct cpumask *cpus)
{
	if (unlikely(monitor->interval_ns))
		pmuctl_interval_begin(monitor);
	set_started(monitor, cpus, true);
	announce(monitor, cpus, &start);
}

__flatten void pmuctl_control_stop(struct pmuctl_monitor *monitor, const struct cpumask *cpus)
{
	set_started(monitor, cpus, false);
	announce(monitor, monitor->changed, &stop);
}

void pmuctl_control_close(struct pmuctl_monitor *monitor)
{
	WRITE_ONCE(monitor->closing, true);
	announce(monitor, monitor->request.cpus, &stop);
}

__flatten void pmuctl_control_snapshot(struct pmuctl_monitor *monitor, const struct cpumask *cpus)
{
	pmuctl_visit(monitor, cpus, &snapshot);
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
	pmuctl_control_snapshot(monitor, cpus);
	pmuctl_visit(monitor, cpus, &zero);
	WRITE_ONCE(monitor->nr_resets, monitor->nr_resets + 1);
}
