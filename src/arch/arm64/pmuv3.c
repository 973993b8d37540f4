// SPDX-License-Identifier: GPL-2.0-only
/*
 * While we hold the PMU, all its interrupts stay enabled. Only the counters'
 * own enable bits change at a switch, which saves register writes.
 */
#include <linux/bitfield.h>
#include <linux/sched/clock.h>

#include <asm/irq_regs.h>
#include <asm/virt.h>

#include "arch/arm64/pmuv3.h"
#include "compat/arm64.h"

/* No core is known to do more: ten operations a cycle, at 4 GHz. */
#define MAX_EVENTS_PER_MS	40000000

#define EVENT_COUNTERS		GENMASK_ULL(PMUV3_CYCLE_COUNTER - 1, 0)

/* What a type should be, in the bits that are sure to read back. */
struct selection {
	u32 type;
	u32 sure;
};

static DEFINE_PER_CPU(struct selection [PMUV3_CYCLE_COUNTER + 1], selections);
static DEFINE_PER_CPU(unsigned int, nr_untimed);

static enum pmuv3_el2 probe_el2(void)
{
	if (is_kernel_in_hyp_mode())
		return PMUV3_EL2_KERNEL;
	return read_sysreg(id_aa64pfr0_el1) & ID_AA64PFR0_EL1_EL2_MASK ?
	       PMUV3_EL2_HYPERVISOR : PMUV3_EL2_ABSENT;
}

bool pmuctl_pmuv3_probe(struct pmuv3_model *model)
{
	u32 version = read_pmuver();

	if (!pmuv3_implemented(version))
		return false;

	*model = (struct pmuv3_model){
		.pmceid = { read_pmceid0(), read_pmceid1() },
		.last_event = version >= ID_AA64DFR0_EL1_PMUVer_V3P1 ? 0xffff : 0x3ff,
		.nr_counters = FIELD_GET(ARMV8_PMU_PMCR_N, read_pmcr()),
		.long_counters = is_pmuv3p5(version),
		.el2 = probe_el2(),
	};
	return true;
}

void pmuctl_pmuv3_describe(const struct pmuv3_model *model, struct pmuctl_pmu *pmu)
{
	pmu->general = BIT_ULL(model->nr_counters) - 1;
	pmu->general_width = model->long_counters ? 64 : 32;
	pmu->fixed = BIT_ULL(PMUV3_CYCLE_COUNTER);
	pmu->fixed_width = 64;
	if (!(pmu->flags & PMUCTL_PMU_INTERRUPTS) && !model->long_counters)
		pmu->wrap_ms = U32_MAX / MAX_EVENTS_PER_MS;
}

static u64 read_type(unsigned int counter)
{
	return counter == PMUV3_CYCLE_COUNTER ? read_pmccfiltr() : read_pmevtypern(counter);
}

static void write_type(unsigned int counter, u64 type)
{
	if (counter == PMUV3_CYCLE_COUNTER)
		write_pmccfiltr(type & ~ARMV8_PMU_EVTYPE_EVENT);
	else
		write_pmevtypern(counter, type);
}

void pmuctl_pmuv3_select(struct pmuctl_pmu *pmu, unsigned int counter,
			 const struct pmuctl_encoding *encoding)
{
	struct selection selection = {
		encoding->config, ARMV8_PMU_EXCLUDE_EL0 | ARMV8_PMU_EXCLUDE_EL1
	};

	/* A common event's number is sure; the cycle counter's type has none. */
	if (counter != PMUV3_CYCLE_COUNTER && (selection.type & ARMV8_PMU_EVTYPE_EVENT) < 0x40)
		selection.sure |= ARMV8_PMU_EVTYPE_EVENT;
	*this_cpu_ptr(&selections[counter]) = selection;
	write_type(counter, encoding->config);
}

void pmuctl_pmuv3_write(struct pmuctl_pmu *pmu, unsigned int counter, u64 value)
{
	if (counter == PMUV3_CYCLE_COUNTER)
		write_pmccntr(value);
	else
		write_pmevcntrn(counter, value);
}

u64 pmuctl_pmuv3_read(struct pmuctl_pmu *pmu, unsigned int counter,
		      const struct pmuctl_encoding *encoding)
{
	return counter == PMUV3_CYCLE_COUNTER ? read_pmccntr() : read_pmevcntrn(counter);
}

static void enable(u64 counters)
{
	/* The types and values must have taken effect before they count. */
	isb();
	write_pmcntenset(counters);
}

static void disable(u64 counters)
{
	write_pmcntenclr(counters);
	/* They must have stopped before they are read, or their flags cleared. */
	isb();
	write_pmovsclr(counters);
}

static void write_control(const struct pmuctl_pmu *pmu, bool enabled)
{
	write_pmcr(ARMV8_PMU_PMCR_LC | (pmu->general_width == 64 ? ARMV8_PMU_PMCR_LP : 0) |
		   (enabled ? ARMV8_PMU_PMCR_E : 0));
}

/*
 * Whether the set may have an event counter from this one on; it looks at every other.
 * The loops are unrolled, since a register's number is a part of the instruction.
 */
static __always_inline bool has_from(u64 set, unsigned int counter)
{
	return counter < PMUV3_CYCLE_COUNTER && (counter % 2 || (set & EVENT_COUNTERS) >> counter);
}

__flatten void pmuctl_pmuv3_start(struct pmuctl_pmu *pmu, u64 counters, const u64 *values)
{
#pragma GCC unroll 31
	for (unsigned int counter = 0; has_from(counters, counter); counter++) {
		if (counters & BIT_ULL(counter))
			write_pmevcntrn(counter, values[counter]);
	}
	if (counters & BIT_ULL(PMUV3_CYCLE_COUNTER))
		write_pmccntr(values[PMUV3_CYCLE_COUNTER]);
	enable(counters);
}

/* Returns the bit of a counter that is not as it was selected. */
static __always_inline u64 collect(unsigned int counter, const struct selection *selected,
				   u64 *values)
{
	values[counter] = pmuctl_pmuv3_read(NULL, counter, NULL);
	if (unlikely((read_type(counter) ^ selected[counter].type) & selected[counter].sure))
		return BIT_ULL(counter);
	return 0;
}

static noinline void report_disturbance(struct pmuctl_pmu *pmu, u64 counters, u64 disturbed)
{
	if (!(read_pmcr() & ARMV8_PMU_PMCR_E)) {
		/* Nobody else's check will see this, once it is put right. */
		disturbed = counters | read_sysreg(pmcntenset_el0);
		write_control(pmu, true);
	}
	pmuctl_pmu_spoil(pmu, disturbed);
}

static noinline __flatten void collect_all(struct pmuctl_pmu *pmu, u64 counters, u64 *values,
					   u64 enabled)
{
	const struct selection *selected = *this_cpu_ptr(&selections);
	u64 disturbed = counters & ~enabled;

#pragma GCC unroll 31
	for (unsigned int counter = 0; has_from(counters, counter); counter++) {
		if (counters & BIT_ULL(counter))
			disturbed |= collect(counter, selected, values);
	}
	if (counters & BIT_ULL(PMUV3_CYCLE_COUNTER))
		disturbed |= collect(PMUV3_CYCLE_COUNTER, selected, values);
	if (unlikely(disturbed || !(read_pmcr() & ARMV8_PMU_PMCR_E)))
		report_disturbance(pmu, counters, disturbed);
}

void pmuctl_pmuv3_stop(struct pmuctl_pmu *pmu, u64 counters, u64 *values)
{
	u64 enabled = read_sysreg(pmcntenset_el0);

	disable(counters);
	collect_all(pmu, counters, values, enabled);
}

void pmuctl_pmuv3_inspect(struct pmuctl_pmu *pmu, u64 counters, u64 *values)
{
	collect_all(pmu, counters, values, read_sysreg(pmcntenset_el0));
}

irqreturn_t pmuctl_pmuv3_interrupt(struct pmuctl_pmu *pmu)
{
	unsigned int *untimed = this_cpu_ptr(&nr_untimed);
	u64 began = *untimed ? 0 : local_clock();
	u64 overflowed = read_pmovsclr() & ARMV8_PMU_OVERFLOWED_MASK;

	if (!overflowed) {
		pmuctl_report_stray();
		return IRQ_NONE;
	}

	write_control(pmu, false);
	write_pmovsclr(overflowed);
	/* The counters must have stopped before they are read. */
	isb();
	pmuctl_pmu_overflow(pmu, overflowed & pmuctl_pmu_counters(pmu), get_irq_regs());
	/* Their new values must have taken effect before they go on. */
	isb();
	write_control(pmu, true);
	*untimed = *untimed ? *untimed - 1 : pmuctl_report_interrupt(local_clock() - began);
	return IRQ_HANDLED;
}

/* Counters that we do not use can interrupt too, after a power-down. */
static void silence(struct pmuctl_pmu *pmu)
{
	u64 counters = U32_MAX | (pmuv3_has_icntr() ? BIT_ULL(ARMV8_PMU_INSTR_IDX) : 0);

	write_pmintenclr(counters);
	disable(counters);
}

/* It assumes nothing of the registers, so it also serves after a power-down. */
void pmuctl_pmuv3_reset(struct pmuctl_pmu *pmu)
{
	silence(pmu);
	/* perf may have left user access on. It sets it anew whenever it starts. */
	write_pmuserenr(0);
	write_control(pmu, true);
	/* A line that firmware does not describe may lead anywhere. */
	if (pmu->flags & PMUCTL_PMU_INTERRUPTS)
		write_pmintenset(pmuctl_pmu_counters(pmu));
}

void pmuctl_pmuv3_take(struct pmuctl_pmu *pmu, struct pmuv3_registers *saved)
{
	unsigned long counters = pmuctl_pmu_counters(pmu);
	unsigned int counter;

	saved->control = read_pmcr();
	saved->enabled = read_sysreg(pmcntenset_el0);
	saved->interrupts = read_sysreg(pmintenset_el1);
	for_each_set_bit(counter, &counters, PMUV3_CYCLE_COUNTER + 1) {
		saved->types[counter] = read_type(counter);
		saved->values[counter] = pmuctl_pmuv3_read(pmu, counter, NULL);
	}
	pmuctl_pmuv3_reset(pmu);
}

void pmuctl_pmuv3_restore(struct pmuctl_pmu *pmu, const struct pmuv3_registers *saved)
{
	unsigned long counters = pmuctl_pmu_counters(pmu);
	unsigned int counter;

	silence(pmu);
	write_pmcr(saved->control);
	for_each_set_bit(counter, &counters, PMUV3_CYCLE_COUNTER + 1) {
		write_type(counter, saved->types[counter]);
		pmuctl_pmuv3_write(pmu, counter, saved->values[counter]);
	}
	write_pmintenset(saved->interrupts);
	enable(saved->enabled);
}
