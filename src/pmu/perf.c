// SPDX-License-Identifier: GPL-2.0-only
#include <linux/cred.h>
#include <linux/sched/signal.h>

#include "compat/task.h"
#include "pmu/perf.h"

/* perf would refuse a whole CPU to an unprivileged caller, but these events are ours. */
static const struct cred *own_cred;

static void never_overflows(struct perf_event *event, struct perf_sample_data *data,
			    struct pt_regs *regs)
{
}

static struct perf_event *create_event(unsigned int cpu, u32 type, u64 config, bool disabled)
{
	struct perf_event_attr attr = {
		.type = type,
		.size = sizeof(attr),
		.config = config,
		.disabled = disabled,
		.pinned = 1,
		.exclusive = 1,
	};
	const struct cred *caller = override_creds(own_cred);
	struct perf_event *event;

	event = perf_event_create_kernel_counter(&attr, cpu, NULL, never_overflows, &own_cred);
	revert_creds(caller);
	return event;
}

struct perf_event *pmuctl_perf_lease(unsigned int cpu)
{
	struct perf_event *lease = create_event(cpu, PERF_TYPE_HARDWARE,
						PERF_COUNT_HW_CPU_CYCLES, false);

	/* It is inactive for a moment whenever perf reschedules, so ask for errors. */
	if (IS_ERR(lease) || READ_ONCE(lease->state) >= PERF_EVENT_STATE_INACTIVE)
		return lease;
	perf_event_release_kernel(lease);
	return ERR_PTR(-EBUSY);
}

struct perf_event *pmuctl_perf_probe(unsigned int cpu)
{
	return create_event(cpu, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, true);
}

bool pmuctl_perf_is_lease(const struct perf_event *event)
{
	return event->overflow_handler_context == &own_cred;
}

static void add_holder(struct pmuctl_obstacle *obstacle, pid_t pid)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(obstacle->holders); i++) {
		if (!obstacle->holders[i] || obstacle->holders[i] == pid) {
			obstacle->holders[i] = pid;
			break;
		}
	}
	obstacle->reason = PMUCTL_REASON_PERF_BUSY;
	obstacle->detail = obstacle->holders[0];
}

/* Nothing else in the kernel samples a whole CPU on its own account. */
static bool is_watchdog(const struct perf_event *event)
{
	return !event->hw.target && event->attr.pinned && event->attr.sample_period;
}

void pmuctl_perf_blame(const struct perf_event *event, struct pmuctl_obstacle *obstacle)
{
	struct task_struct *owner = READ_ONCE((READ_ONCE(event->parent) ?: event)->owner);

	/* The kernel's own events have a mark for an owner. KVM's are on its guest's task. */
	if (IS_ERR(owner) && is_watchdog(event)) {
		obstacle->reason = obstacle->reason ?: PMUCTL_REASON_WATCHDOG_BUSY;
		return;
	}
	if (IS_ERR(owner))
		owner = event->hw.target;
	add_holder(obstacle, owner ? task_tgid_vnr(owner) : 0);
}

static void search(struct perf_event_context *context, pmuctl_perf_filter *filter,
		   const void *data, struct pmuctl_obstacle *obstacle)
{
	struct perf_event *event;

	list_for_each_entry_rcu(event, &context->event_list, event_entry) {
		if (!pmuctl_perf_is_lease(event) && filter(event, data))
			pmuctl_perf_blame(event, obstacle);
	}
}

void pmuctl_perf_search_tasks(pmuctl_perf_filter *filter, const void *data,
			      struct pmuctl_obstacle *obstacle)
{
	struct task_struct *process, *task;

	guard(rcu)();
	for_each_process_thread(process, task) {
		struct perf_event_context *context = pmuctl_perf_hardware_context(task);

		if (context)
			search(context, filter, data, obstacle);
	}
}

/* The only way to a CPU's events is through one of them. A software one reserves nothing. */
static struct perf_event *create_guide(unsigned int cpu)
{
	if (!PMUCTL_PERF_SHARES_CONTEXTS)
		return pmuctl_perf_probe(cpu);
	return create_event(cpu, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, true);
}

void pmuctl_perf_search_cpus(pmuctl_perf_filter *filter, const void *data,
			     struct pmuctl_obstacle *obstacle)
{
	bool missed_one = false;
	unsigned int cpu;

	for_each_online_cpu(cpu) {
		struct perf_event *guide = create_guide(cpu);

		missed_one |= PTR_ERR_OR_ZERO(guide) == -ENOMEM;
		if (IS_ERR(guide))
			continue;
		scoped_guard(rcu)
			search(guide->ctx, filter, data, obstacle);
		perf_event_release_kernel(guide);
	}
	/* Or its events would be starved by a lease, or taken for firmware's. */
	if (missed_one && !obstacle->reason)
		obstacle->reason = PMUCTL_REASON_NO_MEMORY;
}

int pmuctl_perf_init(void)
{
	own_cred = prepare_kernel_cred(&init_task);
	return own_cred ? 0 : -ENOMEM;
}

void pmuctl_perf_exit(void)
{
	put_cred(own_cred);
}
