// SPDX-License-Identifier: GPL-2.0-only
/*
 * The page is written anew at the end of each section on the thread's CPU, and
 * so after anything that can move, reload or stop a counter. The thread is never
 * running then, which is why the page needs no barriers.
 */
#include <linux/mm.h>
#include <linux/vmalloc.h>

#include "abi/refusal.h"
#include "arch/direct.h"
#include "compat/mm.h"
#include "count/site.h"
#include "count/value.h"
#include "task/account.h"
#include "task/attach.h"
#include "task/direct.h"

struct pmuctl_direct {
	struct pmuctl_direct_page *page;	/* which its reader cannot write */
	struct pmuctl_direct_value *values;
	struct pmuctl_grant *grant;
	u32 nr_supported;
	u32 fixed_states;			/* of the values that are never written */
	/* The thread may be moved before it reads a counter, so every CPU must have that. */
	u64 common_counters;
};

/* Fails if the thread cannot read it. */
static bool publish_counter(const struct pmuctl_site *site, const struct pmuctl_counter *counter,
			    u64 time_enabled, u64 now)
{
	const struct pmuctl_direct *direct = site->monitor->direct;
	struct pmuctl_reading reading = pmuctl_site_reading(counter);
	const struct pmuctl_bid *bid = counter->bid;
	u32 index = counter->event->index;
	struct pmuctl_growth growth;

	if (bid->running)
		reading.time_running += now - bid->updated_at;
	growth = pmuctl_growth_of(&reading, &site->charged->events[index], time_enabled);
	pmuctl_growth_add(&growth, &site->account->events[index]);

	direct->values[index] = (struct pmuctl_direct_value){
		.count		= growth.count,
		.raw		= counter->raw,
		.mask		= counter->mask,
		.time_enabled	= growth.time_enabled,
		.time_running	= growth.time_running,
		.counter	= bid->running ? pmuctl_arch_user_counter(counter->slot) :
						 PMUCTL_DIRECT_NONE,
		.state		= pmuctl_value_judge(site->monitor, index, &growth),
	};
	direct->page->states |= BIT(direct->values[index].state);
	return !bid->running || direct->common_counters & BIT_ULL(counter->slot);
}

static void publish(const struct pmuctl_site *site)
{
	const struct pmuctl_direct *direct = site->monitor->direct;
	u64 time_enabled = site->time_enabled - site->charged->time_enabled;
	bool active = pmuctl_site_is_active(site);
	const struct pmuctl_context *context;
	/* Even by a coarse clock, some time will have passed when the thread looks. */
	u64 now = local_clock() + 1;
	u32 nr_readable = 0;

	if (active)
		time_enabled += now - site->updated_at;
	direct->page->states = direct->fixed_states;
	pmuctl_for_each_context_of(context, site) {
		for (u32 i = 0; i < context->plan->nr_events; i++)
			nr_readable += publish_counter(site, &context->counters[i], time_enabled,
						       now);
	}
	direct->page->time = ktime_get_mono_fast_ns() + site->monitor->opener.clock_offset;
	direct->page->flags = (nr_readable == direct->nr_supported ? PMUCTL_DIRECT_USABLE : 0) |
			      (active ? PMUCTL_DIRECT_ACTIVE : 0);
	direct->page->sequence++;
}

void pmuctl_direct_publish(void)
{
	const struct pmuctl_site *site;

	hlist_for_each_entry(site, this_cpu_ptr(&pmuctl_section.direct), direct_node)
		publish(site);
	/* Each time, as a reset of the registers undoes it. */
	pmuctl_arch_allow_reads(true);
}

void pmuctl_direct_arrive(struct pmuctl_site *site)
{
	if (site->nr_contexts)
		hlist_add_head(&site->direct_node, this_cpu_ptr(&pmuctl_section.direct));
}

void pmuctl_direct_depart(struct pmuctl_site *site)
{
	struct pmuctl_direct_page *page = site->monitor->direct->page;

	if (hlist_unhashed(&site->direct_node))
		return;
	/* Its next CPU may have no site to arrive at. */
	page->flags = 0;
	page->sequence++;
	hlist_del_init(&site->direct_node);
	if (hlist_empty(this_cpu_ptr(&pmuctl_section.direct)))
		pmuctl_arch_allow_reads(false);
}

static bool is_readable(const struct pmuctl_planned *event)
{
	return event->pmu->flags & PMUCTL_PMU_CORE && event->pmu->owner == THIS_MODULE &&
	       event->encoding.counters;
}

static int check_events(const struct pmuctl_monitor *monitor, struct pmuctl_refusal *refusal)
{
	const struct pmuctl_plan *plan;

	if (!monitor->request.all_cpus || list_empty(&monitor->plans))
		return pmuctl_refuse(refusal, PMUCTL_REASON_NOT_DIRECT);
	list_for_each_entry(plan, &monitor->plans, node) {
		for (u32 i = 0; i < plan->nr_events; i++) {
			const struct pmuctl_planned *event = &plan->events[i];
			const struct cpumask *cpus = monitor->request.events[event->index].cpus;

			if (is_readable(event) && cpumask_subset(cpu_online_mask, cpus))
				continue;
			refusal->index = event->index;
			return pmuctl_refuse(refusal, PMUCTL_REASON_NOT_DIRECT);
		}
	}
	return 0;
}

/* Where a CPU's PMU has none of the events, we do not know its counters. */
static u64 find_common_counters(const struct pmuctl_monitor *monitor)
{
	const struct pmuctl_plan *plan;
	u64 counters = U64_MAX;
	unsigned int cpu;

	list_for_each_entry(plan, &monitor->plans, node)
		counters &= pmuctl_pmu_counters(plan->pmu);
	for_each_cpu_and(cpu, monitor->request.cpus, cpu_online_mask) {
		if (!READ_ONCE(monitor->sites[cpu]->nr_contexts))
			return 0;
	}
	return counters;
}

static size_t page_length(const struct pmuctl_monitor *monitor)
{
	return PAGE_ALIGN(sizeof(struct pmuctl_direct_page) +
			  monitor->request.nr_events * sizeof(struct pmuctl_direct_value));
}

static void free_direct(struct pmuctl_direct *direct)
{
	if (direct)
		vfree(direct->page);
	kfree(direct);
}

static struct pmuctl_direct *create_direct(const struct pmuctl_monitor *monitor)
{
	struct pmuctl_direct *direct = kzalloc(sizeof(*direct), GFP_KERNEL_ACCOUNT);

	if (!direct)
		return NULL;
	direct->page = __vmalloc(page_length(monitor), GFP_KERNEL_ACCOUNT | __GFP_ZERO);
	if (!direct->page) {
		free_direct(direct);
		return NULL;
	}
	direct->page->values_offset = sizeof(*direct->page);
	direct->page->value_size = sizeof(*direct->values);
	direct->values = (void *)(direct->page + 1);
	direct->common_counters = find_common_counters(monitor);
	for (u32 i = 0; i < monitor->request.nr_events; i++) {
		direct->values[i].counter = PMUCTL_DIRECT_NONE;
		direct->values[i].state = PMUCTL_STATE_UNSUPPORTED;
		if (monitor->request.events[i].cpus)
			direct->nr_supported++;
		else
			direct->fixed_states = BIT(PMUCTL_STATE_UNSUPPORTED);
	}
	return direct;
}

static int check_request(const struct pmuctl_monitor *monitor,
			 struct pmuctl_direct_request *request)
{
	struct pmuctl_refusal *refusal = &request->refusal;

	if (request->flags)
		return pmuctl_refuse(refusal, PMUCTL_REASON_MALFORMED);
	if (!monitor->configured || monitor->request.target != PMUCTL_TARGET_TASKS)
		return pmuctl_refuse(refusal, PMUCTL_REASON_NOT_FOR_TASKS);
	if (READ_ONCE(monitor->members.ever))
		return pmuctl_refuse(refusal, PMUCTL_REASON_ONE_THREAD);
	if (!(monitor->opener.rights & PMUCTL_RIGHT_DIRECT))
		return pmuctl_refuse(refusal, PMUCTL_REASON_DIRECT_DENIED);
	return check_events(monitor, refusal);
}

int pmuctl_direct_attach(struct pmuctl_monitor *monitor, struct pmuctl_direct_request *request)
{
	struct pmuctl_refusal *refusal = &request->refusal;
	struct pmuctl_direct *direct;
	int err;

	err = check_request(monitor, request);
	if (err)
		return err;
	direct = create_direct(monitor);
	if (!direct)
		return pmuctl_refuse(refusal, PMUCTL_REASON_NO_MEMORY);

	direct->grant = pmuctl_arch_grant();
	if (IS_ERR(direct->grant)) {
		err = pmuctl_refuse(refusal, PTR_ERR(direct->grant) == -ENOMEM ?
					     PMUCTL_REASON_NO_MEMORY : PMUCTL_REASON_NOT_DIRECT);
		goto free;
	}
	/* No hook knows the monitor until it has a member, and mmap not until that stands. */
	monitor->direct = direct;
	err = pmuctl_attach_caller(monitor, refusal);
	if (err)
		goto revoke;

	request->offset = (u64)PMUCTL_DIRECT_OFFSET << PAGE_SHIFT;
	request->length = page_length(monitor);
	return 0;

revoke:
	monitor->direct = NULL;
	pmuctl_arch_revoke(direct->grant);
free:
	free_direct(direct);
	return err;
}

int pmuctl_direct_map(struct pmuctl_monitor *monitor, struct vm_area_struct *vma)
{
	size_t length = page_length(monitor);
	int err = 0;

	/* Pairs with the release in link_member(). From then on, direct does not change. */
	if (!smp_load_acquire(&monitor->members.ever) || !monitor->direct)
		return -ENXIO;
	if (!(vma->vm_flags & VM_MAYSHARE) || vma->vm_flags & (VM_WRITE | VM_EXEC) ||
	    vma->vm_end - vma->vm_start != length)
		return -EINVAL;

	vm_flags_mod(vma, VM_DONTCOPY | VM_DONTEXPAND | VM_DONTDUMP, VM_MAYWRITE | VM_MAYEXEC);
	for (size_t at = 0; at < length && !err; at += PAGE_SIZE)
		err = vm_insert_page(vma, vma->vm_start + at,
				     vmalloc_to_page((void *)monitor->direct->page + at));
	return err;
}

void pmuctl_direct_revoke(struct pmuctl_monitor *monitor)
{
	if (monitor->direct)
		pmuctl_arch_revoke(monitor->direct->grant);
}

void pmuctl_direct_destroy(struct pmuctl_monitor *monitor)
{
	free_direct(monitor->direct);
}
