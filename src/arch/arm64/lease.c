// SPDX-License-Identifier: GPL-2.0-only
/*
 * Borrows the PMU from the kernel's built-in driver, which cannot be unloaded
 * and does not share its interrupt.
 *
 * A lease keeps perf's events off. perf would still start, stop and reset the
 * PMU for the lease's sake, so we stand in for those operations, and for the
 * interrupt handler.
 */
#include <linux/cpu_pm.h>

#include "arch/arm64/lease.h"
#include "pmu/perf.h"

struct lease {
	struct pmuv3_class *class;	/* set while we own the registers */
	struct perf_event *event;
	struct pmuv3_registers found;
};

static struct lease __percpu *leases;

/* The built-in driver calls with interrupts off, but for get_event_idx. */
static struct pmuv3_class *holder(void)
{
	return this_cpu_ptr(leases)->class;
}

static const struct pmuv3_builtin_ops *ops_of(const struct pmu *pmu)
{
	struct pmuv3_class *class;

	list_for_each_entry(class, &pmuctl_pmuv3_classes, node) {
		if (&class->builtin->pmu == pmu)
			break;
	}
	return &class->builtin_ops;
}

static irqreturn_t stand_in_handle_irq(struct arm_pmu *pmu)
{
	struct pmuv3_class *class = holder();

	return class ? pmuctl_pmuv3_interrupt(&class->pmu) : ops_of(&pmu->pmu)->handle_irq(pmu);
}

static void stand_in_enable(struct perf_event *event)
{
	if (!holder())
		ops_of(event->pmu)->enable(event);
}

static void stand_in_disable(struct perf_event *event)
{
	if (!holder())
		ops_of(event->pmu)->disable(event);
}

/*
 * Without this, an older pinned event could push the lease off. perf also calls
 * it with a table of its own to see if a group could ever fit; that is let by.
 */
static int stand_in_get_event_idx(struct pmu_hw_events *hw_events, struct perf_event *event)
{
	if (hw_events == raw_cpu_ptr(to_arm_pmu(event->pmu)->hw_events) && holder() &&
	    !pmuctl_perf_is_lease(event))
		return -EAGAIN;
	return ops_of(event->pmu)->get_event_idx(hw_events, event);
}

static u64 stand_in_read_counter(struct perf_event *event)
{
	return holder() ? local64_read(&event->hw.prev_count) :
			  ops_of(event->pmu)->read_counter(event);
}

static void stand_in_write_counter(struct perf_event *event, u64 value)
{
	if (!holder())
		ops_of(event->pmu)->write_counter(event, value);
}

static void stand_in_start(struct arm_pmu *pmu)
{
	if (!holder())
		ops_of(&pmu->pmu)->start(pmu);
}

static void stand_in_stop(struct arm_pmu *pmu)
{
	if (!holder())
		ops_of(&pmu->pmu)->stop(pmu);
}

static void stand_in_reset(void *data)
{
	struct arm_pmu *pmu = data;

	if (!holder())
		ops_of(&pmu->pmu)->reset(pmu);
}

static const struct pmuv3_builtin_ops stand_ins = {
	.handle_irq	= stand_in_handle_irq,
	.enable		= stand_in_enable,
	.disable	= stand_in_disable,
	.get_event_idx	= stand_in_get_event_idx,
	.read_counter	= stand_in_read_counter,
	.write_counter	= stand_in_write_counter,
	.start		= stand_in_start,
	.stop		= stand_in_stop,
	.reset		= stand_in_reset,
};

/* Between struct arm_pmu and struct pmuv3_builtin_ops, either way. */
#define COPY_OPS(destination, source) do {			\
	typeof(destination) to = (destination);			\
	typeof(source) from = (source);				\
								\
	WRITE_ONCE(to->handle_irq, from->handle_irq);		\
	WRITE_ONCE(to->enable, from->enable);			\
	WRITE_ONCE(to->disable, from->disable);			\
	WRITE_ONCE(to->get_event_idx, from->get_event_idx);	\
	WRITE_ONCE(to->read_counter, from->read_counter);	\
	WRITE_ONCE(to->write_counter, from->write_counter);	\
	WRITE_ONCE(to->start, from->start);			\
	WRITE_ONCE(to->stop, from->stop);			\
	WRITE_ONCE(to->reset, from->reset);			\
} while (0)

static void get_stand_ins(struct pmuv3_class *class)
{
	if (class->nr_leases++)
		return;
	COPY_OPS(&class->builtin_ops, class->builtin);
	/* Another CPU may enter a stand-in at once, and pass the call on. */
	kick_all_cpus_sync();
	COPY_OPS(class->builtin, &stand_ins);
}

static void put_stand_ins(struct pmuv3_class *class)
{
	if (!--class->nr_leases)
		COPY_OPS(class->builtin, &class->builtin_ops);
}

static void take_registers(void *data)
{
	struct lease *lease = this_cpu_ptr(leases);
	struct pmuv3_class *class = data;

	if (!bitmap_empty(this_cpu_ptr(class->builtin->hw_events)->used_mask,
			  ARMPMU_MAX_HWEVENTS))
		return;
	pmuctl_pmuv3_save(&class->pmu, &lease->found);
	pmuctl_pmuv3_reset(&class->pmu);
	lease->class = class;
}

static void return_registers(void *unused)
{
	struct lease *lease = this_cpu_ptr(leases);

	pmuctl_pmuv3_restore(&lease->class->pmu, &lease->found);
	lease->class = NULL;
}

/* An event that is never enabled leads to its driver, and claims nothing. */
struct arm_pmu *pmuctl_lease_find_builtin(unsigned int cpu)
{
	struct perf_event *event = pmuctl_perf_probe(cpu);
	struct arm_pmu *builtin;

	if (IS_ERR(event))
		return NULL;
	builtin = to_arm_pmu(event->pmu);
	perf_event_release_kernel(event);
	return builtin;
}

int pmuctl_lease_take(struct pmuctl_pmu *pmu, unsigned int cpu)
{
	struct pmuv3_class *class = pmuv3_class_of(pmu);
	struct lease *lease = per_cpu_ptr(leases, cpu);
	int err = -EBUSY;

	get_stand_ins(class);
	smp_call_function_single(cpu, take_registers, class, true);
	if (!lease->class)
		goto put;

	lease->event = pmuctl_perf_lease(cpu);
	if (!IS_ERR(lease->event))
		return 0;

	err = PTR_ERR(lease->event);
	smp_call_function_single(cpu, return_registers, NULL, true);
put:
	put_stand_ins(class);
	return err;
}

void pmuctl_lease_return(struct pmuctl_pmu *pmu, unsigned int cpu)
{
	perf_event_release_kernel(per_cpu_ptr(leases, cpu)->event);
	smp_call_function_single(cpu, return_registers, NULL, true);
	put_stand_ins(pmuv3_class_of(pmu));
}

static void find_running(const struct arm_pmu *builtin, struct pmuctl_obstacle *obstacle)
{
	unsigned int cpu, index;

	/* perf frees its events by RCU. */
	guard(rcu)();
	for_each_cpu(cpu, &builtin->supported_cpus) {
		struct pmu_hw_events *hw_events = per_cpu_ptr(builtin->hw_events, cpu);

		for_each_set_bit(index, hw_events->used_mask, ARMPMU_MAX_HWEVENTS) {
			struct perf_event *event = READ_ONCE(hw_events->events[index]);

			if (event)
				pmuctl_perf_blame(event, obstacle);
		}
	}
}

/* When its task runs. */
static bool will_want_counter(const struct perf_event *event, const void *pmu)
{
	int state = READ_ONCE(event->state);

	return event->pmu == pmu &&
	       (state >= PERF_EVENT_STATE_INACTIVE ||
		(state == PERF_EVENT_STATE_OFF && event->attr.enable_on_exec));
}

void pmuctl_lease_find_obstacle(struct pmuctl_pmu *pmu, struct pmuctl_obstacle *obstacle)
{
	const struct arm_pmu *builtin = pmuv3_class_of(pmu)->builtin;

	find_running(builtin, obstacle);
	pmuctl_perf_search_tasks(will_want_counter, &builtin->pmu, obstacle);
}

/* A lease would be granted in spite of most events, and starve them. */
int pmuctl_lease_claim(struct pmuctl_pmu *pmu)
{
	struct pmuctl_obstacle obstacle = {};

	pmuctl_lease_find_obstacle(pmu, &obstacle);
	return obstacle.reason ? -EBUSY : 0;
}

/* Deep idle and system sleep lose the registers. */
static int power_changes(struct notifier_block *block, unsigned long action, void *unused)
{
	struct pmuv3_class *class = holder();

	if (!class)
		return NOTIFY_DONE;

	switch (action) {
	case CPU_PM_ENTER:
		pmuctl_pmu_suspend(&class->pmu);
		return NOTIFY_OK;
	case CPU_PM_ENTER_FAILED:
	case CPU_PM_EXIT:
		pmuctl_pmuv3_reset(&class->pmu);
		pmuctl_pmu_resume(&class->pmu);
		return NOTIFY_OK;
	default:
		return NOTIFY_DONE;
	}
}

static struct notifier_block power_notifier = { .notifier_call = power_changes };

int pmuctl_lease_init(void)
{
	int err;

	leases = alloc_percpu(struct lease);
	if (!leases)
		return -ENOMEM;
	err = cpu_pm_register_notifier(&power_notifier);
	if (err)
		free_percpu(leases);
	return err;
}

void pmuctl_lease_exit(void)
{
	cpu_pm_unregister_notifier(&power_notifier);
	/* Wait for those still in a stand-in: preempted tasks, then interrupts. */
	synchronize_rcu_tasks();
	synchronize_rcu();
	free_percpu(leases);
}
