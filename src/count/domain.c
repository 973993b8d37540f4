// SPDX-License-Identifier: GPL-2.0-only
/*
 * Counts the events of PMUs with a wider scope than the CPU, once in each
 * domain. Their values run freely and any CPU of the domain can read them, so no
 * CPU holds a domain, and a caller who is inside one sends it no IPI.
 */
#include <linux/cpu.h>
#include <linux/slab.h>
#include <linux/topology.h>

#include "abi/refusal.h"
#include "count/domain.h"
#include "count/monitor.h"
#include "count/plan.h"
#include "count/section.h"
#include "count/wrap.h"

/* Polls to a wrap, so that a late one is still in time. */
#define NR_POLLS	4

struct domain {
	struct list_head node;
	const struct pmuctl_plan *plan;
	u64 id;
	unsigned int row;
	cpumask_var_t online;

	bool counting;
	u64 updated_at;
	ktime_t slept;			/* the system's total, at that moment */
	u64 time;
	enum pmuctl_state state;
	struct {
		u64 count;
		u64 raw;
	} events[];
};

struct pmuctl_domains {
	struct pmuctl_monitor *monitor;
	struct list_head node;
	struct delayed_work poll;
	u32 poll_ms;			/* 0 if nothing can wrap */

	struct mutex lock;		/* guards the rest, and each domain */
	struct list_head list;
	bool started;
	bool incomplete;		/* a domain is missing from the list */
};

/* Changed with hotplug held off, so that its callbacks need no lock. */
static LIST_HEAD(all_domains);
static DEFINE_MUTEX(all_domains_lock);

static void worsen(struct domain *domain, enum pmuctl_state state)
{
	domain->state = max(domain->state, state);
}

static void update_here(void *data)
{
	struct domain *domain = data;
	struct pmuctl_pmu *pmu = domain->plan->pmu;
	ktime_t slept = ktime_mono_to_any(0, TK_OFFS_BOOT);
	u64 mask = GENMASK_ULL(pmu->value_width - 1, 0), now, elapsed;

	guard(pmuctl_section)();
	now = ktime_get_ns();
	elapsed = now - domain->updated_at;
	for (u32 i = 0; i < domain->plan->nr_events; i++) {
		u64 raw = pmu->ops->read(pmu, 0, &domain->plan->events[i].encoding);

		if (domain->counting)
			domain->events[i].count += pmuctl_wrap_delta(domain->events[i].raw, raw,
								     mask);
		domain->events[i].raw = raw;
	}

	if (domain->counting) {
		domain->time += elapsed;
		/* A wrap may have gone unseen; or a reset, while the system slept. */
		if ((pmu->wrap_ms && elapsed > ms_to_ktime(pmu->wrap_ms)) || slept != domain->slept)
			worsen(domain, PMUCTL_STATE_SPOILED);
	}
	domain->updated_at = now;
	domain->slept = slept;
}

/* Brings the counts up to date, and then counts on or not. */
static void update(struct domain *domain, bool counting)
{
	if (cpumask_empty(domain->online)) {
		if (counting)
			worsen(domain, PMUCTL_STATE_INCOMPLETE);
		return;
	}
	if (counting || domain->counting)
		smp_call_function_any(domain->online, update_here, domain, true);
	domain->counting = counting;
}

/* The lock keeps a CPU that is in a domain's set from going offline. */
static void update_all(struct pmuctl_domains *domains)
{
	struct domain *domain;

	lockdep_assert_held(&domains->lock);

	list_for_each_entry(domain, &domains->list, node)
		update(domain, domains->started);
	if (domains->started && domains->poll_ms)
		queue_delayed_work(pmuctl_workqueue, &domains->poll,
				   msecs_to_jiffies(domains->poll_ms));
}

static void set_started(struct pmuctl_domains *domains, bool started)
{
	if (!domains)
		return;
	guard(mutex)(&domains->lock);
	domains->started = started;
	update_all(domains);
}

void pmuctl_domains_start(struct pmuctl_domains *domains)
{
	set_started(domains, true);
}

void pmuctl_domains_stop(struct pmuctl_domains *domains)
{
	set_started(domains, false);
}

void pmuctl_domains_update(struct pmuctl_domains *domains)
{
	if (!domains)
		return;
	guard(mutex)(&domains->lock);
	update_all(domains);
}

static void poll(struct work_struct *work)
{
	pmuctl_domains_update(container_of(work, struct pmuctl_domains, poll.work));
}

void pmuctl_domains_reset(struct pmuctl_domains *domains)
{
	struct domain *domain;

	if (!domains)
		return;
	guard(mutex)(&domains->lock);
	update_all(domains);
	list_for_each_entry(domain, &domains->list, node) {
		for (u32 i = 0; i < domain->plan->nr_events; i++)
			domain->events[i].count = 0;
		domain->time = 0;
		domain->state = domain->counting == domains->started ? PMUCTL_STATE_EXACT :
								       PMUCTL_STATE_INCOMPLETE;
	}
}

void pmuctl_domains_sum(struct pmuctl_domains *domains, u32 index, struct pmuctl_value *value)
{
	enum pmuctl_state state;
	struct domain *domain;

	guard(mutex)(&domains->lock);
	state = domains->incomplete ? PMUCTL_STATE_INCOMPLETE : PMUCTL_STATE_EXACT;
	list_for_each_entry(domain, &domains->list, node) {
		if (value->row != PMUCTL_ROW_TOTAL && value->row != domain->row)
			continue;
		for (u32 i = 0; i < domain->plan->nr_events; i++) {
			if (domain->plan->events[i].index != index)
				continue;
			value->count += domain->events[i].count;
			value->time_enabled += domain->time;
			state = max(state, domain->state);
		}
	}
	value->time_running = value->time_enabled;
	value->state = value->time_running ? state : PMUCTL_STATE_NEVER_SCHEDULED;
}

static u64 id_of(const struct pmuctl_pmu *pmu, unsigned int cpu)
{
	u32 die = pmu->scope == PMUCTL_SCOPE_DIE ? topology_die_id(cpu) : 0;

	return (u64)topology_physical_package_id(cpu) << 32 | die;
}

static bool is_inside(const struct domain *domain, unsigned int cpu)
{
	const struct pmuctl_pmu *pmu = domain->plan->pmu;

	return cpumask_test_cpu(cpu, pmu->cpus) && id_of(pmu, cpu) == domain->id;
}

static int add_domain(struct pmuctl_domains *domains, const struct pmuctl_plan *plan,
		      unsigned int cpu)
{
	struct domain *domain;
	unsigned int other;

	list_for_each_entry(domain, &domains->list, node) {
		if (domain->plan == plan && is_inside(domain, cpu))
			return 0;
	}

	domain = kvzalloc(struct_size(domain, events, plan->nr_events), GFP_KERNEL_ACCOUNT);
	if (!domain || !zalloc_cpumask_var(&domain->online, GFP_KERNEL_ACCOUNT)) {
		kvfree(domain);
		return -ENOMEM;
	}
	domain->plan = plan;
	domain->id = id_of(plan->pmu, cpu);
	domain->row = cpu;
	domain->state = PMUCTL_STATE_EXACT;
	for_each_online_cpu(other) {
		if (is_inside(domain, other))
			cpumask_set_cpu(other, domain->online);
	}
	list_add_tail(&domain->node, &domains->list);
	return 0;
}

/* The domains that an online CPU is in, if it is one of the monitor's. */
static int add_domains(struct pmuctl_domains *domains, unsigned int cpu)
{
	const struct pmuctl_plan *plan;
	int err = 0;

	if (!cpumask_test_cpu(cpu, domains->monitor->request.cpus))
		return 0;
	list_for_each_entry(plan, &domains->monitor->plans, node) {
		if (pmuctl_plan_is_for_domains(plan) && cpumask_test_cpu(cpu, plan->pmu->cpus))
			err = err ?: add_domain(domains, plan, cpu);
	}
	return err;
}

void pmuctl_domains_add_cpu(unsigned int cpu)
{
	struct pmuctl_domains *domains;
	struct domain *domain;

	list_for_each_entry(domains, &all_domains, node) {
		const struct pmuctl_request *request = &domains->monitor->request;
		bool covered = false;

		guard(mutex)(&domains->lock);
		if (add_domains(domains, cpu))
			domains->incomplete = true;
		list_for_each_entry(domain, &domains->list, node) {
			if (!is_inside(domain, cpu))
				continue;
			cpumask_set_cpu(cpu, domain->online);
			update(domain, domains->started);
			covered = true;
		}
		/* It was plugged in, with its package, after the monitor was made. */
		if (request->all_cpus && !covered && !cpumask_test_cpu(cpu, request->cpus))
			domains->incomplete = true;
	}
}

void pmuctl_domains_remove_cpu(unsigned int cpu)
{
	struct pmuctl_domains *domains;
	struct domain *domain;

	list_for_each_entry(domains, &all_domains, node) {
		guard(mutex)(&domains->lock);
		list_for_each_entry(domain, &domains->list, node) {
			if (domain->counting && cpumask_equal(domain->online, cpumask_of(cpu))) {
				update(domain, false);
				worsen(domain, PMUCTL_STATE_INCOMPLETE);
			}
			cpumask_clear_cpu(cpu, domain->online);
		}
	}
}

int pmuctl_domains_create(struct pmuctl_monitor *monitor, struct pmuctl_refusal *refusal)
{
	const struct pmuctl_plan *plan;
	struct pmuctl_domains *domains;
	bool needed = false;
	u32 wrap_ms = 0;
	unsigned int cpu;
	int err = 0;

	list_for_each_entry(plan, &monitor->plans, node) {
		if (pmuctl_plan_is_for_domains(plan)) {
			needed = true;
			wrap_ms = min_not_zero(wrap_ms, plan->pmu->wrap_ms);
		}
	}
	if (!needed)
		return 0;

	domains = kzalloc(sizeof(*domains), GFP_KERNEL_ACCOUNT);
	if (!domains)
		return pmuctl_refuse(refusal, PMUCTL_REASON_NO_MEMORY);
	domains->monitor = monitor;
	domains->poll_ms = DIV_ROUND_UP(wrap_ms, NR_POLLS);
	INIT_DELAYED_WORK(&domains->poll, poll);
	mutex_init(&domains->lock);
	INIT_LIST_HEAD(&domains->list);
	monitor->domains = domains;

	cpus_read_lock();
	for_each_online_cpu(cpu)
		err = err ?: add_domains(domains, cpu);
	scoped_guard(mutex, &all_domains_lock)
		list_add_tail(&domains->node, &all_domains);
	cpus_read_unlock();
	return err ? pmuctl_refuse(refusal, PMUCTL_REASON_NO_MEMORY) : 0;
}

void pmuctl_domains_destroy(struct pmuctl_monitor *monitor)
{
	struct pmuctl_domains *domains = monitor->domains;
	struct domain *domain, *next;

	if (!domains)
		return;
	cancel_delayed_work_sync(&domains->poll);
	cpus_read_lock();
	scoped_guard(mutex, &all_domains_lock)
		list_del(&domains->node);
	cpus_read_unlock();

	list_for_each_entry_safe(domain, next, &domains->list, node) {
		free_cpumask_var(domain->online);
		kvfree(domain);
	}
	kfree(domains);
	monitor->domains = NULL;
}
