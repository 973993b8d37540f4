// SPDX-License-Identifier: GPL-2.0-only
/*
 * While we hold the PMU, all its interrupts stay enabled. Only the counters'
 * own enable bits change at a switch, which saves register writes.
 */
#include <linux/bitfield.h>
#include <linux/perf/arm_pmuv3.h>
#include <linux/sched/clock.h>

#include <asm/irq_regs.h>
#include <asm/virt.h>

#include "arch/arm64/pmuv3.h"

/* No core is known to do more: ten operations a cycle, at 4 GHz. */
#define MAX_EVENTS_PER_MS	40000000

/* What the types should be. */
static DEFINE_PER_CPU(u32 [PMUV3_CYCLE_COUNTER + 1], selected_types);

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
	write_type(counter, encoding->config);
	__this_cpu_write(selected_types[counter], encoding->config);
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

void pmuctl_pmuv3_enable(struct pmuctl_pmu *pmu, u64 counters)
{
	/* The types and values must have taken effect before they count. */
	isb();
	write_pmcntenset(counters);
}

void pmuctl_pmuv3_disable(struct pmuctl_pmu *pmu, u64 counters)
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

/* A common event's number is sure to read back; the cycle counter's type has none. */
static bool is_as_selected(unsigned int counter)
{
	u32 type = __this_cpu_read(selected_types[counter]);
	u32 sure = ARMV8_PMU_EXCLUDE_EL0 | ARMV8_PMU_EXCLUDE_EL1;

	if (counter != PMUV3_CYCLE_COUNTER && (type & ARMV8_PMU_EVTYPE_EVENT) < 0x40)
		sure |= ARMV8_PMU_EVTYPE_EVENT;
	return !((read_type(counter) ^ type) & sure);
}

void pmuctl_pmuv3_audit(struct pmuctl_pmu *pmu, u64 counters)
{
	u64 disturbed = counters & ~read_sysreg(pmcntenset_el0);

	for (u64 left = counters; left; left &= left - 1) {
		if (unlikely(!is_as_selected(__ffs64(left))))
			disturbed |= left & -left;
	}
	if (unlikely(!(read_pmcr() & ARMV8_PMU_PMCR_E))) {
		/* Nobody else's audit will see this, once it is put right. */
		disturbed = counters | read_sysreg(pmcntenset_el0);
		write_control(pmu, true);
	}
	if (unlikely(disturbed))
		pmuctl_pmu_spoil(pmu, disturbed);
}

irqreturn_t pmuctl_pmuv3_interrupt(struct pmuctl_pmu *pmu)
{
	u64 began = local_clock();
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
	pmuctl_report_interrupt(local_clock() - began);
	return IRQ_HANDLED;
}

/* Counters that we do not use can interrupt too, after a power-down. */
static void silence(struct pmuctl_pmu *pmu)
{
	u64 counters = U32_MAX | (pmuv3_has_icntr() ? BIT_ULL(ARMV8_PMU_INSTR_IDX) : 0);

	write_pmintenclr(counters);
	pmuctl_pmuv3_disable(pmu, counters);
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
	pmuctl_pmuv3_enable(pmu, saved->enabled);
}
