// SPDX-License-Identifier: GPL-2.0-only
/*
 * Borrows the PMU from the kernel's built-in driver, which cannot be unloaded
 * and does not share its interrupt.
 *
 * A lease keeps perf's events off. perf would still start, stop and reset the
 * PMU for the lease's sake, so we stand in for those operations, and for the
 * interrupt handler.
 */
#include <linux/perf/arm_pmu.h>
#include <linux/rculist.h>
#include <linux/slab.h>

#include "arch/arm64/lease.h"
#include "pmu/perf.h"

/* The built-in driver's operations that touch the PMU's registers. */
struct builtin_ops {
	irqreturn_t (*handle_irq)(struct arm_pmu *pmu);
	void (*enable)(struct perf_event *event);
	void (*disable)(struct perf_event *event);
	int (*get_event_idx)(struct pmu_hw_events *hw_events, struct perf_event *event);
	u64 (*read_counter)(struct perf_event *event);
	void (*write_counter)(struct perf_event *event, u64 value);
	void (*start)(struct arm_pmu *pmu);
	void (*stop)(struct arm_pmu *pmu);
	void (*reset)(void *pmu);
};

/* The built-in driver of one class. */
struct lender {
	struct list_head node;
	struct pmuv3_class *class;
	struct arm_pmu *builtin;
	struct builtin_ops ops;
	unsigned int nr_leases;
};

struct lease {
	struct pmuctl_pmu *pmu;		/* set while we own the registers */
	struct perf_event *event;
	struct pmuv3_registers found;
};

/* It only grows, with hotplug held off, so the stand-ins read it with no lock. */
static LIST_HEAD(lenders);
static struct lease __percpu *leases;

static struct lender *lender_of(const struct pmuctl_pmu *pmu)
{
	return pmuv3_class_of(pmu)->method_data;
}

static struct lender *find_lender(const struct pmu *pmu)
{
	struct lender *lender;

	list_for_each_entry_lockless(lender, &lenders, node) {
		if (&lender->builtin->pmu == pmu)
			return lender;
	}
	return NULL;
}

/* The built-in driver calls with interrupts off, but for get_event_idx. */
static struct pmuctl_pmu *holder(void)
{
	return this_cpu_ptr(leases)->pmu;
}

static const struct builtin_ops *ops_of(const struct pmu *pmu)
{
	return &find_lender(pmu)->ops;
}

static irqreturn_t stand_in_handle_irq(struct arm_pmu *pmu)
{
	struct pmuctl_pmu *ours = holder();

	return ours ? pmuctl_pmuv3_interrupt(ours) : ops_of(&pmu->pmu)->handle_irq(pmu);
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

static const struct builtin_ops stand_ins = {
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

/* Between struct arm_pmu and struct builtin_ops, either way. */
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

static void get_stand_ins(struct lender *lender)
{
	if (lender->nr_leases++)
		return;
	COPY_OPS(&lender->ops, lender->builtin);
	/* Another CPU may enter a stand-in at once, and pass the call on. */
	kick_all_cpus_sync();
	COPY_OPS(lender->builtin, &stand_ins);
}

static void put_stand_ins(struct lender *lender)
{
	if (!--lender->nr_leases)
		COPY_OPS(lender->builtin, &lender->ops);
}

static void take_registers(void *pmu)
{
	struct lease *lease = this_cpu_ptr(leases);

	if (!bitmap_empty(this_cpu_ptr(lender_of(pmu)->builtin->hw_events)->used_mask,
			  ARMPMU_MAX_HWEVENTS))
		return;
	pmuctl_pmuv3_take(pmu, &lease->found);
	lease->pmu = pmu;
}

static void return_registers(void *pmu)
{
	struct lease *lease = this_cpu_ptr(leases);

	pmuctl_pmuv3_restore(pmu, &lease->found);
	lease->pmu = NULL;
}

static int claim_cpu(struct pmuctl_pmu *pmu, unsigned int cpu)
{
	struct lease *lease = per_cpu_ptr(leases, cpu);
	int err = -EBUSY;

	get_stand_ins(lender_of(pmu));
	smp_call_function_single(cpu, take_registers, pmu, true);
	if (!lease->pmu)
		goto put;

	lease->event = pmuctl_perf_lease(cpu);
	if (!IS_ERR(lease->event))
		return 0;

	err = PTR_ERR(lease->event);
	smp_call_function_single(cpu, return_registers, pmu, true);
put:
	put_stand_ins(lender_of(pmu));
	return err;
}

static void release_cpu(struct pmuctl_pmu *pmu, unsigned int cpu)
{
	perf_event_release_kernel(per_cpu_ptr(leases, cpu)->event);
	smp_call_function_single(cpu, return_registers, pmu, true);
	put_stand_ins(lender_of(pmu));
}

static void find_running(const struct arm_pmu *builtin, struct pmuctl_obstacle *obstacle)
{
	unsigned int cpu, index;

	/* perf frees its events by RCU. */
	guard(rcu)();
	for_each_cpu_and(cpu, &builtin->supported_cpus, cpu_possible_mask) {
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

static void find_obstacle(struct pmuctl_pmu *pmu, struct pmuctl_obstacle *obstacle)
{
	const struct arm_pmu *builtin = lender_of(pmu)->builtin;

	find_running(builtin, obstacle);
	pmuctl_perf_search_tasks(will_want_counter, &builtin->pmu, obstacle);
}

/* A lease would be granted in spite of most events, and starve them. */
static int claim(struct pmuctl_pmu *pmu)
{
	struct pmuctl_obstacle obstacle = {};

	find_obstacle(pmu, &obstacle);
	return obstacle.reason ? -EBUSY : 0;
}

static const struct pmuv3_method lease_method = {
	.name = "lease",
	.ops = {
		PMUV3_COMMON_OPS,
		.find_obstacle	= find_obstacle,
		.claim		= claim,
		.claim_cpu	= claim_cpu,
		.release_cpu	= release_cpu,
	},
};

/* An event that is never enabled leads to its driver, and claims nothing. */
static struct arm_pmu *find_builtin(unsigned int cpu)
{
	struct perf_event *event = pmuctl_perf_probe(cpu);
	struct arm_pmu *builtin;

	/* Any other error means that it has no driver. */
	if (IS_ERR(event))
		return PTR_ERR(event) == -ENOMEM ? ERR_CAST(event) : NULL;
	builtin = to_arm_pmu(event->pmu);
	perf_event_release_kernel(event);
	return builtin;
}

static bool all_cpus_interrupt(const struct arm_pmu *builtin)
{
	unsigned int cpu;

	for_each_cpu_and(cpu, &builtin->supported_cpus, cpu_possible_mask) {
		if (!per_cpu_ptr(builtin->hw_events, cpu)->irq)
			return false;
	}
	return true;
}

static struct pmuv3_class *add_lender(struct arm_pmu *builtin)
{
	struct lender *lender = kzalloc(sizeof(*lender), GFP_KERNEL);
	struct pmuv3_class *class;

	if (!lender)
		return ERR_PTR(-ENOMEM);
	class = pmuctl_class_create(&lease_method, builtin->name, &builtin->supported_cpus,
				    all_cpus_interrupt(builtin));
	if (IS_ERR(class)) {
		kfree(lender);
		return class;
	}
	class->method_data = lender;
	lender->class = class;
	lender->builtin = builtin;
	list_add_tail_rcu(&lender->node, &lenders);
	return class;
}

struct pmuv3_class *pmuctl_lease_find_class(unsigned int cpu)
{
	struct arm_pmu *builtin = find_builtin(cpu);
	struct lender *lender;

	if (IS_ERR_OR_NULL(builtin))
		return ERR_CAST(builtin);
	lender = find_lender(&builtin->pmu);
	if (!lender)
		return add_lender(builtin);

	/* With ACPI, the built-in driver learns of a CPU when it first comes online. */
	if (lender->class->pmu.flags & PMUCTL_PMU_INTERRUPTS &&
	    !per_cpu_ptr(builtin->hw_events, cpu)->irq)
		return ERR_PTR(-ENXIO);
	return lender->class;
}

int pmuctl_lease_init(void)
{
	leases = alloc_percpu(struct lease);
	return leases ? 0 : -ENOMEM;
}

void pmuctl_lease_exit(void)
{
	struct lender *lender, *next;

	/* Wait for those still in a stand-in: preempted tasks, then interrupts. */
	synchronize_rcu_tasks();
	synchronize_rcu();
	list_for_each_entry_safe(lender, next, &lenders, node) {
		list_del(&lender->node);
		kfree(lender);
	}
	free_percpu(leases);
}
