/* SPDX-License-Identifier: GPL-2.0-only */
/* What the lines that hooks.sh adds to QEMU call. */
#ifndef EMULATED_GLUE_H
#define EMULATED_GLUE_H

/* Each works on the guest's registers, and returns whether the PMU did the job. */
bool pmu_glue_msr(CPUX86State *env, bool write, uintptr_t return_address);
bool pmu_glue_rdpmc(CPUX86State *env, uintptr_t return_address);
/* Amends QEMU's own answer. */
void pmu_glue_cpuid(CPUX86State *env, uint32_t leaf, uint32_t subleaf, uint32_t *eax,
		    uint32_t *ebx, uint32_t *ecx, uint32_t *edx);

/* For sleep.c: every PMU is as at power-on. The CPUs must be paused. */
void pmu_glue_power_cycle(void);

/* Added to the APIC. */
void apic_deliver_pmi(DeviceState *apic, bool then_mask);

#endif
