// SPDX-License-Identifier: GPL-2.0-only
/*
 * Takes the counters from perf and gives them back. The kernel keeps a table of
 * who has reserved which counter, and perf reserves them all for its first
 * event; so while we have them, perf's hardware events cannot be opened. From
 * Intel's version 6, perf uses addresses that the table does not know, and a
 * lease on each CPU keeps it away instead.
 */
#include <linux/cpu.h>

#include <asm/nmi.h>

#include "arch/x86/claim.h"
#include "arch/x86/counters.h"
#include "arch/x86/nmi.h"
#include "arch/x86/registers.h"
#include "arch/x86/wipe.h"
#include "compat/x86.h"
#include "pmu/perf.h"

struct holding {
	struct perf_event *lease;
	struct x86_registers found;
};

static struct holding __percpu *holdings;

/* One reservation serves all kinds of core. The registry's lock guards these. */
static const struct x86_model *reserved_for;
static unsigned int nr_claimed;

static void unreserve(const struct x86_layout *layout, u64 general)
{
	unsigned int counter;

	x86_for_each_counter(counter, general) {
		release_evntsel_nmi(x86_select_msr(layout, counter));
		release_perfctr_nmi(x86_counter_msr(layout, counter));
	}
}

static int reserve(const struct x86_layout *layout, u64 general)
{
	unsigned int counter;

	x86_for_each_counter(counter, general) {
		if (reserve_perfctr_nmi(x86_counter_msr(layout, counter))) {
			if (reserve_evntsel_nmi(x86_select_msr(layout, counter)))
				continue;
			release_perfctr_nmi(x86_counter_msr(layout, counter));
		}
		unreserve(layout, general & (BIT_ULL(counter) - 1));
		return -EBUSY;
	}
	return 0;
}

static int get_reservation(const struct x86_model *model)
{
	int err = nr_claimed ? 0 : reserve(model->reservable, model->counters & X86_GENERAL);

	if (!err && !nr_claimed++)
		reserved_for = model;
	return err;
}

static void put_reservation(void)
{
	if (!--nr_claimed)
		unreserve(reserved_for->reservable, reserved_for->counters & X86_GENERAL);
}

/* Even a disabled one holds the reservation, or could push a lease off. */
static bool is_core_event(const struct perf_event *event, const void *unused)
{
	return event->pmu->type == PERF_TYPE_RAW ||
	       event->pmu->capabilities & PERF_PMU_CAP_EXTENDED_HW_TYPE;
}

static void find_perf(struct pmuctl_obstacle *obstacle)
{
	pmuctl_perf_search_cpus(is_core_event, NULL, obstacle);
	pmuctl_perf_search_tasks(is_core_event, NULL, obstacle);
}

/* The reservation succeeds silently for addresses that it does not know, so perf is asked. */
static int choose_lease(struct x86_class *class)
{
	struct pmuctl_obstacle obstacle = {};
	struct perf_event *probe;
	unsigned int cpu;

	cpus_read_lock();
	cpu = cpumask_first_and(&class->cpus, cpu_online_mask);
	probe = cpu < nr_cpu_ids ? pmuctl_perf_probe(cpu) : ERR_PTR(-ENOMEDIUM);
	cpus_read_unlock();

	if (IS_ERR(probe)) {
		/* It is shut out, or has no driver. With no CPU to ask on, assume the worst. */
		class->leased = PTR_ERR(probe) == -ENOMEDIUM && class->model.lease_counter;
		return PTR_ERR(probe) == -ENOMEM ? -ENOMEM : 0;
	}
	perf_event_release_kernel(probe);
	if (!class->model.lease_counter)
		return -EPROTO;

	/* A lease would be granted in spite of most events, and starve them. */
	class->leased = true;
	find_perf(&obstacle);
	if (obstacle.reason == PMUCTL_REASON_NO_MEMORY)
		return -ENOMEM;
	return obstacle.reason ? -EBUSY : 0;
}

int pmuctl_x86_claim(struct pmuctl_pmu *pmu)
{
	struct x86_class *class = x86_class_of(pmu);
	int err = get_reservation(&class->model);

	if (err)
		return err;
	err = choose_lease(class) ?: pmuctl_nmi_get();
	if (err)
		put_reservation();
	return err;
}

void pmuctl_x86_release(struct pmuctl_pmu *pmu)
{
	pmuctl_nmi_put();
	put_reservation();
}

struct visit {
	struct x86_class *class;
	int err;
	bool rdpmc_is_open;
};

static int check_here(const struct x86_class *class, struct x86_registers *found)
{
	struct x86_model model;

	/* It may have been offline when the classes were made. */
	if (!pmuctl_x86_probe(&model) || !x86_is_same_core(&model, &class->model))
		return -ENODEV;
	if (!pmuctl_x86_save(&model, found))
		return -EIO;
	return pmuctl_x86_any_counts(&model, found) ? -EBUSY : 0;
}

static void take_registers(void *data)
{
	struct visit *visit = data;

	visit->err = check_here(visit->class, &this_cpu_ptr(holdings)->found);
	if (visit->err)
		return;
	pmuctl_x86_silence(&visit->class->model);
	pmuctl_x86_begin(visit->class);
	visit->rdpmc_is_open = __read_cr4() & X86_CR4_PCE;
}

static void return_registers(void *data)
{
	const struct x86_class *class = data;

	pmuctl_x86_end();
	pmuctl_x86_restore(&class->model, &this_cpu_ptr(holdings)->found);
}

/*
 * perf has just enabled all the counters that it knows, and will do so at every
 * NMI. That stops the others, of which a CPU newer than the kernel may have some.
 */
static void keep_to_known_counters(void *data)
{
	struct x86_class *class = data;
	u64 known;

	rdmsrq(class->model.layout->control, known);
	pmuctl_pmu_retire(&class->pmu, ~known);
}

int pmuctl_x86_claim_cpu(struct pmuctl_pmu *pmu, unsigned int cpu)
{
	struct visit visit = { x86_class_of(pmu) };
	struct perf_event *lease;
	int err;

	err = smp_call_function_single(cpu, take_registers, &visit, true) ?: visit.err;
	if (err)
		return err;
	pmuctl_x86_wipe_early(cpu, visit.rdpmc_is_open);
	if (!visit.class->leased)
		return 0;

	lease = pmuctl_perf_lease(cpu);
	if (!IS_ERR(lease) && lease->hw.idx == __ffs64(visit.class->model.lease_counter)) {
		per_cpu_ptr(holdings, cpu)->lease = lease;
		smp_call_function_single(cpu, keep_to_known_counters, visit.class, true);
		return 0;
	}
	if (!IS_ERR(lease))
		perf_event_release_kernel(lease);
	smp_call_function_single(cpu, return_registers, visit.class, true);
	return PTR_ERR_OR_ZERO(lease) ?: -EPROTO;
}

void pmuctl_x86_release_cpu(struct pmuctl_pmu *pmu, unsigned int cpu)
{
	struct x86_class *class = x86_class_of(pmu);

	if (class->leased)
		perf_event_release_kernel(per_cpu_ptr(holdings, cpu)->lease);
	smp_call_function_single(cpu, return_registers, class, true);
}

/* Firmware, or the kernel that loaded a hibernated image, may have left counters running. */
void pmuctl_x86_reset(struct pmuctl_pmu *pmu)
{
	struct x86_class *class = x86_class_of(pmu);

	return_registers(class);
	pmuctl_x86_silence(&class->model);
	pmuctl_x86_begin(class);
}

static void look_for_firmware(void *data)
{
	struct visit *visit = data;

	visit->err = check_here(visit->class, &this_cpu_ptr(holdings)->found);
}

static bool is_counting(struct x86_class *class, unsigned int cpu)
{
	struct visit visit = { class };

	return !smp_call_function_single(cpu, look_for_firmware, &visit, true) &&
	       visit.err == -EBUSY;
}

/* perf may have come since it was looked for. It cannot while we have the reservation. */
static void blame_counting(struct x86_class *class, unsigned int cpu,
			   struct pmuctl_obstacle *obstacle)
{
	bool is_reserved = !get_reservation(&class->model);

	find_perf(obstacle);
	if (!obstacle->reason && !is_reserved)
		obstacle->reason = PMUCTL_REASON_PERF_BUSY;
	else if (!obstacle->reason && is_counting(class, cpu))
		*obstacle = (struct pmuctl_obstacle){ PMUCTL_REASON_FIRMWARE_BUSY, cpu };
	if (is_reserved)
		put_reservation();
}

/* Whoever counts and is not perf has written the registers directly. */
void pmuctl_x86_find_obstacle(struct pmuctl_pmu *pmu, struct pmuctl_obstacle *obstacle)
{
	unsigned int cpu;

	find_perf(obstacle);
	for_each_cpu_and(cpu, pmu->cpus, cpu_online_mask) {
		if (!obstacle->reason && is_counting(x86_class_of(pmu), cpu))
			blame_counting(x86_class_of(pmu), cpu, obstacle);
	}
}

int pmuctl_x86_claim_init(void)
{
	pmuctl_nmi_init();
	holdings = alloc_percpu(struct holding);
	return holdings ? 0 : -ENOMEM;
}

void pmuctl_x86_claim_exit(void)
{
	pmuctl_nmi_exit();
	free_percpu(holdings);
}
