// SPDX-License-Identifier: GPL-2.0-only
#include <asm/apic.h>

#include "arch/x86/registers.h"
#include "compat/x86.h"

static bool has_fixed(const struct x86_model *model)
{
	return model->counters & ~X86_GENERAL;
}

bool pmuctl_x86_save(const struct x86_model *model, struct x86_registers *saved)
{
	const struct x86_layout *layout = model->layout;
	unsigned int counter;
	int err = 0;

	saved->lvtpc = apic->read(APIC_LVTPC);
	if (layout->control)
		err |= rdmsrq_safe(layout->control, &saved->control);
	if (has_fixed(model))
		err |= rdmsrq_safe(X86_MSR_FIXED_CONTROL, &saved->fixed_control);
	for (int i = 0; i < ARRAY_SIZE(saved->offcore) && model->offcore_codes[i]; i++)
		err |= rdmsrq_safe(MSR_OFFCORE_RSP_0 + i, &saved->offcore[i]);
	x86_for_each_counter(counter, model->counters & X86_GENERAL)
		err |= rdmsrq_safe(x86_select_msr(layout, counter), &saved->selects[counter]);
	x86_for_each_counter(counter, model->counters)
		err |= rdmsrq_safe(x86_counter_msr(layout, counter), &saved->values[counter]);
	return !err;
}

bool pmuctl_x86_any_counts(const struct x86_model *model, const struct x86_registers *saved)
{
	unsigned int counter;

	x86_for_each_counter(counter, model->counters) {
		if (counter < X86_FIRST_FIXED ?
		    saved->selects[counter] & X86_SELECT_ENABLE :
		    saved->fixed_control &
		    x86_fixed_field(counter, X86_FIXED_KERNEL | X86_FIXED_USER))
			return true;
	}
	return false;
}

/* A status bit that is left set makes perf wait for an NMI at every switch. */
void pmuctl_x86_silence(const struct x86_model *model)
{
	const struct x86_layout *layout = model->layout;

	if (layout->control) {
		wrmsrq(layout->control, 0);
		wrmsrq(layout->acknowledge, model->counters);
	}
}

void pmuctl_x86_restore(const struct x86_model *model, const struct x86_registers *saved)
{
	const struct x86_layout *layout = model->layout;
	unsigned int counter;

	x86_for_each_counter(counter, model->counters & X86_GENERAL)
		wrmsrq(x86_select_msr(layout, counter), saved->selects[counter]);
	if (has_fixed(model))
		wrmsrq(X86_MSR_FIXED_CONTROL, saved->fixed_control);
	x86_for_each_counter(counter, model->counters)
		wrmsrq(x86_counter_msr(layout, counter), saved->values[counter]);
	for (int i = 0; i < ARRAY_SIZE(saved->offcore) && model->offcore_codes[i]; i++)
		wrmsrq_safe(MSR_OFFCORE_RSP_0 + i, saved->offcore[i]);
	if (layout->control)
		wrmsrq(layout->control, saved->control);
	apic->write(APIC_LVTPC, saved->lvtpc);
}
