// SPDX-License-Identifier: GPL-2.0-only
/*
 * With a global control register, selects stay enabled and only that changes at
 * a switch. perf and KVM may set all its bits at any time: idle counters then run,
 * which harms nothing, and our next write stops them.
 *
 * The core writes every counter with its top bit set, so a clear one means that
 * it has overflowed. An NMI can come between any two instructions here; bit
 * operations on the sets that it changes are single instructions.
 *
 * The accesses are native ones: this driver does not run under paravirtualization.
 */
#include <linux/bitops.h>
#include <linux/log2.h>
#include <linux/percpu.h>

#include <asm/apic.h>

#include "arch/x86/counters.h"
#include "arch/x86/nmi.h"
#include "arch/x86/registers.h"
#include "compat/x86.h"

/* A hypervisor sets an overflow's status late, or not at all if the counter stops. */
#define MOST_SKID	BIT_ULL(16)

struct counters {
	struct x86_class *class;	/* set while they are ours */
	u64 enabled;
	u64 extensions;			/* the second counters of pairs */
	unsigned long armed;		/* written, and their overflow not yet seen */
	bool frozen;			/* by our NMI handler */

	/* What the registers should hold */
	u64 fixed_control;
	u64 offcore[2];			/* 0 if the counter does not use it */
	u64 selects[X86_FIRST_FIXED];

	u64 written[X86_NR_COUNTERS];
	u64 before_freeze[X86_FIRST_FIXED];
};

static DEFINE_PER_CPU(struct counters, counters);

void pmuctl_x86_wire(struct x86_class *class)
{
	const struct x86_model *model = &class->model;
	unsigned int counter;

	x86_for_each_counter(counter, model->counters) {
		bool is_fixed = counter >= X86_FIRST_FIXED;
		u8 width = is_fixed ? model->fixed_width : model->general_width;

		class->wirings[counter] = (struct x86_wiring){
			.select_msr	= is_fixed ? 0 : x86_select_msr(model->layout, counter),
			.counter_msr	= x86_counter_msr(model->layout, counter),
			.rdpmc_index	= x86_rdpmc_index(counter),
			.top_shift	= width - 1,
		};
	}
}

/* Some of its bits are a user's. If a hypervisor refuses those, the audit finds out. */
static void write_select(const struct x86_layout *layout, unsigned int counter, u64 select)
{
	wrmsrq_safe(x86_select_msr(layout, counter), select);
}

/* A hypervisor may lack rdpmc. Then it reads as zero, and the PMU's trial fails. */
static u64 read_counter(const struct x86_wiring *wiring)
{
	unsigned long low = 0, high = 0;

	asm volatile("1: rdpmc\n2:\n" _ASM_EXTABLE(1b, 2b)
		     : "+a" (low), "+d" (high) : "c" (wiring->rdpmc_index));
	return high << 32 | low;
}

static bool is_virtual(void)
{
	return boot_cpu_has(X86_FEATURE_HYPERVISOR);
}

static bool is_past_zero(const struct x86_wiring *wiring, u64 value)
{
	return !(value & BIT_ULL(wiring->top_shift));
}

/* It was written hours away from an overflow. */
static bool is_distant(const struct counters *here, unsigned int counter)
{
	return !(here->written[counter] & BIT_ULL(here->class->wirings[counter].top_shift - 1));
}

static noinline void spoil(struct counters *here, u64 set)
{
	pmuctl_pmu_spoil(&here->class->pmu, set);
}

static noinline void audit_offcore(struct counters *here, u64 set)
{
	unsigned int counter;

	x86_for_each_counter(counter, set & GENMASK(ARRAY_SIZE(here->offcore) - 1, 0)) {
		if (here->offcore[counter] &&
		    native_rdmsrq(MSR_OFFCORE_RSP_0 + counter) != here->offcore[counter])
			spoil(here, BIT_ULL(counter));
	}
}

static void audit_fixed(struct counters *here, u64 set)
{
	u64 changes = set ? native_rdmsrq(X86_MSR_FIXED_CONTROL) ^ here->fixed_control : 0;
	unsigned int counter;

	if (likely(!changes))
		return;
	x86_for_each_counter(counter, set) {
		if (changes & x86_fixed_field(counter, 0xf))
			spoil(here, BIT_ULL(counter));
	}
}

static void audit_selects(struct counters *here, u64 set)
{
	const struct x86_wiring *wirings = here->class->wirings;
	unsigned int counter;

	x86_for_each_counter(counter, set & X86_GENERAL) {
		if (unlikely(native_rdmsrq(wirings[counter].select_msr) != here->selects[counter]))
			spoil(here, BIT_ULL(counter));
	}
	audit_fixed(here, set & ~X86_GENERAL);
	if (unlikely(here->offcore[0] | here->offcore[1]))
		audit_offcore(here, set);
}

/* Of all counters, since our next write would hide what was done to the others. */
static void audit_control(struct counters *here)
{
	u32 control = here->class->model.layout->control;
	u64 stopped = control && here->enabled ? here->enabled & ~native_rdmsrq(control) : 0;

	if (unlikely(stopped))
		spoil(here, stopped);
}

static void audit(struct counters *here, u64 set)
{
	audit_control(here);
	audit_selects(here, set);
}

/*
 * On Nehalem and Westmere, a counter whose event has changed may count wrong
 * unless the first four have run these events in between.
 */
static noinline void flush_counters(struct counters *here)
{
	static const u32 selects[] = { 0x4300b5, 0x4300d2, 0x4300b1, 0x4300b1 };
	const struct x86_layout *layout = here->class->model.layout;
	u64 set = here->class->model.counters & GENMASK(ARRAY_SIZE(selects) - 1, 0);
	u64 values[ARRAY_SIZE(selects)];
	unsigned int counter;
	unsigned long armed = 0;

	audit(here, here->enabled);
	native_wrmsrq(layout->control, 0);
	x86_for_each_counter(counter, set) {
		values[counter] = read_counter(&here->class->wirings[counter]);
		/* One that is past zero has its status to speak for it. */
		if (__test_and_clear_bit(counter, &here->armed) &&
		    !is_past_zero(&here->class->wirings[counter], values[counter]))
			armed |= BIT(counter);
		native_wrmsrq(x86_select_msr(layout, counter), selects[counter]);
		native_wrmsrq(x86_counter_msr(layout, counter), 0);
	}
	native_wrmsrq(layout->control, set);
	native_wrmsrq(layout->control, 0);
	x86_for_each_counter(counter, set) {
		write_select(layout, counter, here->selects[counter]);
		native_wrmsrq(x86_counter_msr(layout, counter), values[counter]);
		if (armed & BIT(counter))
			__set_bit(counter, &here->armed);
	}
	native_wrmsrq(layout->control, here->enabled);
}

static void select_fixed(struct counters *here, unsigned int counter, u64 select)
{
	u64 bits = X86_FIXED_INTERRUPT | (select & X86_SELECT_USER ? X86_FIXED_USER : 0) |
		   (select & X86_SELECT_KERNEL ? X86_FIXED_KERNEL : 0);

	/* They share the register. */
	audit_fixed(here, here->enabled & ~X86_GENERAL);
	here->fixed_control &= ~x86_fixed_field(counter, 0xf);
	here->fixed_control |= x86_fixed_field(counter, bits);
	native_wrmsrq(X86_MSR_FIXED_CONTROL, here->fixed_control);
}

static void set_extension(struct counters *here, unsigned int counter, u64 select)
{
	here->selects[counter] = select;
	native_wrmsrq(x86_select_msr(here->class->model.layout, counter), select);
	here->extensions &= ~BIT_ULL(counter);
	here->extensions |= select ? BIT_ULL(counter) : 0;
}

void pmuctl_x86_select(struct pmuctl_pmu *pmu, unsigned int counter,
		       const struct pmuctl_encoding *encoding)
{
	const struct x86_model *model = &x86_class_of(pmu)->model;
	struct counters *here = this_cpu_ptr(&counters);
	u64 select = encoding->config;

	if (counter >= X86_FIRST_FIXED) {
		select_fixed(here, counter, select);
		return;
	}
	if (unlikely(model->needs_flush))
		flush_counters(here);
	if (unlikely(encoding->flags & PMUCTL_ENCODING_PAIRED))
		set_extension(here, counter + 1, encoding->config1);

	if (counter < ARRAY_SIZE(here->offcore) && model->offcore_codes[counter]) {
		here->offcore[counter] = encoding->config1;
		if (encoding->config1) {
			select = (select & ~X86_SELECT_CODE) | model->offcore_codes[counter];
			wrmsrq_safe(MSR_OFFCORE_RSP_0 + counter, encoding->config1);
		}
	}
	here->selects[counter] = select;
	if (model->layout->control)
		write_select(model->layout, counter, select);
}

static void apply_enabled(struct counters *here, u64 changed, u64 stop_mask)
{
	const struct x86_layout *layout = here->class->model.layout;
	unsigned int counter;

	if (layout->control) {
		native_wrmsrq(layout->control, here->enabled);
		return;
	}
	x86_for_each_counter(counter, changed)
		write_select(layout, counter, here->selects[counter] & ~stop_mask);
}

static void enable(struct counters *here, u64 set)
{
	audit_control(here);
	WRITE_ONCE(here->enabled, here->enabled | set);
	apply_enabled(here, set, 0);
}

static void disable(struct counters *here, u64 set)
{
	audit(here, set);
	WRITE_ONCE(here->enabled, here->enabled & ~set);
	apply_enabled(here, set, X86_SELECT_ENABLE);
}

/* A pair has 64 bits, and overflows with ours only if the top 16 are set. */
static noinline void fill_extensions(struct counters *here, u64 set)
{
	unsigned int counter;

	x86_for_each_counter(counter, set)
		native_wrmsrq(here->class->wirings[counter].counter_msr, 0xffff);
}

/* They would extend their neighbours' next events too. */
static noinline void drop_extensions(struct counters *here, u64 set)
{
	unsigned int counter;

	x86_for_each_counter(counter, set)
		set_extension(here, counter, 0);
}

__flatten void pmuctl_x86_start(struct pmuctl_pmu *pmu, u64 set, const u64 *values)
{
	const struct x86_wiring *wirings = x86_class_of(pmu)->wirings;
	struct counters *here = this_cpu_ptr(&counters);
	u64 valued = set & ~here->extensions;
	unsigned int counter;

	if (unlikely(valued != set))
		fill_extensions(here, set & ~valued);
	x86_for_each_counter(counter, valued) {
		here->written[counter] = values[counter];
		native_wrmsrq(wirings[counter].counter_msr, here->written[counter]);
	}
	this_cpu_or(counters.armed, valued);
	enable(here, set);
}

/*
 * An armed counter is past zero, and no NMI has said so. Either that is on its
 * way, or someone has written the counter: perf zeroes those that it used last.
 */
static noinline void explain_overflow(struct counters *here, unsigned int counter, u64 value)
{
	const struct x86_layout *layout = here->class->model.layout;
	bool forged = is_distant(here, counter);
	u64 bit = BIT_ULL(counter);

	if (layout->status)
		forged = !(native_rdmsrq(layout->status) & bit) &&
			 (forged || value > MOST_SKID || !is_virtual());
	/* The NMI may have come meanwhile; and it is the one to restart a running counter. */
	if (!test_bit(counter, &here->armed) || (!forged && here->enabled & bit))
		return;

	if (forged)
		spoil(here, bit);
	else
		pmuctl_nmi_expect(1);
	__clear_bit(counter, &here->armed);
	if (layout->status)
		native_wrmsrq(layout->acknowledge, bit);
}

static u64 read_value(struct counters *here, const struct x86_wiring *wirings, unsigned int counter)
{
	u64 value = read_counter(&wirings[counter]);

	if (unlikely(is_past_zero(&wirings[counter], value)) && test_bit(counter, &here->armed))
		explain_overflow(here, counter, value);
	return value;
}

static void read_values(struct counters *here, u64 set, u64 *values)
{
	const struct x86_wiring *wirings = here->class->wirings;
	unsigned int counter;

	x86_for_each_counter(counter, set)
		values[counter] = read_value(here, wirings, counter);
}

__flatten void pmuctl_x86_stop(struct pmuctl_pmu *pmu, u64 set, u64 *values)
{
	struct counters *here = this_cpu_ptr(&counters);
	u64 valued = set & ~here->extensions;

	disable(here, set);
	if (unlikely(valued != set))
		drop_extensions(here, set & ~valued);
	read_values(here, valued, values);
	this_cpu_and(counters.armed, ~valued);
}

__flatten void pmuctl_x86_inspect(struct pmuctl_pmu *pmu, u64 set, u64 *values)
{
	struct counters *here = this_cpu_ptr(&counters);

	audit(here, set);
	read_values(here, set & ~here->extensions, values);
}

__flatten u64 pmuctl_x86_read(struct pmuctl_pmu *pmu, unsigned int counter,
			      const struct pmuctl_encoding *encoding)
{
	return read_value(this_cpu_ptr(&counters), x86_class_of(pmu)->wirings, counter);
}

static void write_value(struct counters *here, unsigned int counter, u64 value)
{
	here->written[counter] = value;
	native_wrmsrq(here->class->wirings[counter].counter_msr, value);
	__set_bit(counter, &here->armed);
}

static noinline void write_with_care(struct counters *here, unsigned int counter, u64 value)
{
	bool runs = !here->frozen && here->enabled & BIT_ULL(counter);

	/* An overflow that the write wiped out would leave its NMI unexplained. */
	if (runs) {
		disable(here, BIT_ULL(counter));
		read_value(here, here->class->wirings, counter);
		__clear_bit(counter, &here->armed);
	}
	fill_extensions(here, here->extensions & BIT_ULL(counter + 1));
	write_value(here, counter, value);
	if (runs)
		enable(here, BIT_ULL(counter));
}

__flatten void pmuctl_x86_write(struct pmuctl_pmu *pmu, unsigned int counter, u64 value)
{
	struct counters *here = this_cpu_ptr(&counters);

	if (likely(here->frozen && !here->extensions))
		write_value(here, counter, value);
	else
		write_with_care(here, counter, value);
}

/* We restore what we find, so that no counter is restarted that was being stopped. */
static void freeze(struct counters *here)
{
	const struct x86_layout *layout = here->class->model.layout;
	unsigned int counter;

	here->frozen = true;
	if (layout->control) {
		here->before_freeze[0] = native_rdmsrq(layout->control);
		native_wrmsrq(layout->control, 0);
		return;
	}
	x86_for_each_counter(counter, here->enabled & ~here->extensions) {
		u32 msr = x86_select_msr(layout, counter);

		here->before_freeze[counter] = native_rdmsrq(msr);
		native_wrmsrq(msr, here->before_freeze[counter] & ~X86_SELECT_ENABLE);
	}
}

static void thaw(struct counters *here)
{
	const struct x86_layout *layout = here->class->model.layout;
	unsigned int counter;

	here->frozen = false;
	if (layout->control) {
		native_wrmsrq(layout->control, here->before_freeze[0]);
		return;
	}
	x86_for_each_counter(counter, here->enabled & ~here->extensions)
		native_wrmsrq(x86_select_msr(layout, counter), here->before_freeze[counter]);
}

/* Other bits of the status are not overflows, or not ours. */
static u64 read_status(const struct x86_model *model)
{
	u32 status = model->layout->status;

	return status ? native_rdmsrq(status) & x86_usable_counters(model) : 0;
}

/* Of counters that are past zero with no status to show for it. */
static noinline void spoil_forged(struct counters *here, u64 unflagged)
{
	/* perf's handler acknowledges every overflow, and leaves the control set whole. */
	bool may_be_stolen = here->before_freeze[0] != here->enabled ||
			     here->enabled == here->class->model.counters;
	unsigned int counter;

	x86_for_each_counter(counter, unflagged) {
		if (is_distant(here, counter) || !(may_be_stolen || is_virtual()))
			spoil(here, BIT_ULL(counter));
	}
}

/* The values are asked too, since the status is not always there to tell. */
static u64 take_overflows(struct counters *here)
{
	const struct x86_model *model = &here->class->model;
	u64 flagged = read_status(model), unflagged = 0;
	unsigned int counter;

	if (flagged)
		native_wrmsrq(model->layout->acknowledge, flagged);
	x86_for_each_counter(counter, here->armed & ~flagged) {
		const struct x86_wiring *wiring = &here->class->wirings[counter];

		if (is_past_zero(wiring, read_counter(wiring)))
			unflagged |= BIT_ULL(counter);
	}
	if (unlikely(unflagged && model->layout->status))
		spoil_forged(here, unflagged);
	here->armed &= ~(flagged | unflagged);
	return flagged | unflagged;
}

static void unmask_if(bool now)
{
	if (now)
		apic->write(APIC_LVTPC, APIC_DM_NMI);
}

static void serve(struct counters *here, enum x86_unmask unmask, struct pt_regs *regs,
		  struct x86_finding *finding)
{
	u64 overflows;

	freeze(here);
	overflows = take_overflows(here);
	if (overflows) {
		unmask_if(unmask == X86_UNMASK_FIRST);
		pmuctl_pmu_overflow(&here->class->pmu, overflows, regs);
		unmask_if(unmask == X86_UNMASK_BEFORE_RESTART);
		finding->nr_overflows += is_power_of_2(overflows) ? 1 : hweight64(overflows);
		finding->nr_rounds++;
	} else {
		finding->was_masked = apic->read(APIC_LVTPC) & APIC_LVT_MASKED;
		unmask_if(finding->was_masked);
	}
	thaw(here);
	unmask_if(overflows && unmask == X86_UNMASK_LAST);
}

__flatten struct x86_finding pmuctl_x86_interrupt(struct pt_regs *regs)
{
	struct counters *here = this_cpu_ptr(&counters);
	struct x86_class *class = READ_ONCE(here->class);
	struct x86_finding finding = {};

	if (!class)
		return finding;
	finding.mask_tells = class->model.masks_lvtpc && !is_virtual();
	serve(here, class->model.unmask, regs, &finding);
	/* An overflow between the restart and the unmasking has lost its interrupt. */
	if (finding.nr_overflows && class->model.unmask == X86_UNMASK_LAST &&
	    read_status(&class->model))
		serve(here, X86_UNMASK_BEFORE_RESTART, regs, &finding);
	return finding;
}

void pmuctl_x86_begin(struct x86_class *class)
{
	struct counters *here = this_cpu_ptr(&counters);

	memset(here, 0, sizeof(*here));
	apic->write(APIC_LVTPC, APIC_DM_NMI);
	/* An NMI must find the rest done. */
	barrier();
	WRITE_ONCE(here->class, class);
}

void pmuctl_x86_end(void)
{
	struct counters *here = this_cpu_ptr(&counters);
	const struct x86_model *model = &here->class->model;

	/* Idle counters may have been let run, and have overflowed. */
	pmuctl_nmi_expect(hweight64(read_status(model)));
	pmuctl_x86_silence(model);
	pmuctl_nmi_await();
	WRITE_ONCE(here->class, NULL);
	/* The caller's writes must not meet an NMI that still takes them for ours. */
	barrier();
}
