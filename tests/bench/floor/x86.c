// SPDX-License-Identifier: GPL-2.0-only
/* For Intel with full-width writes, and for AMD with PerfMonV2. */
#include <asm/apic.h>
#include <asm/nmi.h>
#include <asm/perf_event.h>

#include "compat/x86.h"
#include "registers.h"

#define COUNTER_MASK	GENMASK_ULL(47, 0)

struct vendor {
	u32 select, counter, control, status, acknowledge;
	u64 cycles;
};

static const struct vendor intel = {
	MSR_ARCH_PERFMON_EVENTSEL0, MSR_IA32_PMC0, MSR_CORE_PERF_GLOBAL_CTRL,
	MSR_CORE_PERF_GLOBAL_STATUS, MSR_CORE_PERF_GLOBAL_OVF_CTRL, 0x3c
};

static const struct vendor amd = {
	MSR_F15H_PERF_CTL, MSR_F15H_PERF_CTR, MSR_AMD64_PERF_CNTR_GLOBAL_CTL,
	MSR_AMD64_PERF_CNTR_GLOBAL_STATUS, MSR_AMD64_PERF_CNTR_GLOBAL_STATUS_CLR, 0x76
};

static u64 sampling_period;

static const struct vendor *vendor(void)
{
	return boot_cpu_data.x86_vendor == X86_VENDOR_INTEL ? &intel : &amd;
}

void floor_read_counters(u64 counts[FLOOR_NR_COUNTERS])
{
	for (int i = 0; i < FLOOR_NR_COUNTERS; i++)
		counts[i] = native_read_pmc(i);
}

void floor_enable(bool enabled)
{
	wrmsrq(vendor()->control, enabled);
}

static int handle_nmi(unsigned int type, struct pt_regs *regs)
{
	const struct vendor *registers = vendor();
	u64 status;

	rdmsrq(registers->status, status);
	if (!status)
		return NMI_DONE;
	wrmsrq(registers->acknowledge, status);
	floor_write_sample(regs, sampling_period + native_read_pmc(0));
	wrmsrq(registers->counter, -sampling_period & COUNTER_MASK);
	if (registers == &intel)
		apic->write(APIC_LVTPC, APIC_DM_NMI);
	return NMI_HANDLED;
}

int floor_begin_sampling(u64 period)
{
	sampling_period = period;
	floor_enable(false);
	wrmsrq(vendor()->counter, -period & COUNTER_MASK);
	wrmsrq(vendor()->select, vendor()->cycles | ARCH_PERFMON_EVENTSEL_USR |
				 ARCH_PERFMON_EVENTSEL_INT | ARCH_PERFMON_EVENTSEL_ENABLE);
	apic->write(APIC_LVTPC, APIC_DM_NMI);
	return register_nmi_handler(NMI_LOCAL, handle_nmi, NMI_FLAG_FIRST, KBUILD_MODNAME);
}

void floor_end_sampling(void)
{
	wrmsrq(vendor()->select, 0);
	unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
}
