/* SPDX-License-Identifier: GPL-2.0-only */
/* Where the registers are, and what they held before we came. */
#ifndef PMUCTL_X86_REGISTERS_H
#define PMUCTL_X86_REGISTERS_H

#include "arch/x86/model.h"

#define x86_for_each_counter(counter, set) \
	for (u64 left = (set); left && ((counter) = __ffs64(left), true); left &= left - 1)

static inline u32 x86_select_msr(const struct x86_layout *layout, unsigned int counter)
{
	return layout->select + counter * layout->stride;
}

static inline u32 x86_counter_msr(const struct x86_layout *layout, unsigned int counter)
{
	return counter < X86_FIRST_FIXED ? layout->counter + counter * layout->stride :
	       layout->fixed_counter + (counter - X86_FIRST_FIXED) * layout->stride;
}

#define X86_RDPMC_FIXED		BIT(30)

static inline u32 x86_rdpmc_index(unsigned int counter)
{
	return counter < X86_FIRST_FIXED ? counter : X86_RDPMC_FIXED | (counter - X86_FIRST_FIXED);
}

/* Four bits to a fixed counter. */
#define X86_MSR_FIXED_CONTROL	0x38d
#define X86_FIXED_KERNEL	BIT_ULL(0)
#define X86_FIXED_USER		BIT_ULL(1)
#define X86_FIXED_INTERRUPT	BIT_ULL(3)

static inline u64 x86_fixed_field(unsigned int counter, u64 bits)
{
	return bits << 4 * (counter - X86_FIRST_FIXED);
}

struct x86_registers {
	u32 lvtpc;
	u64 control;
	u64 fixed_control;
	u64 offcore[2];
	u64 selects[X86_FIRST_FIXED];
	u64 values[X86_NR_COUNTERS];
};

/* These act on the CPU that they run on. The first fails if a register is missing. */
bool pmuctl_x86_save(const struct x86_model *model, struct x86_registers *saved);
void pmuctl_x86_silence(const struct x86_model *model);
void pmuctl_x86_restore(const struct x86_model *model, const struct x86_registers *saved);

bool pmuctl_x86_any_counts(const struct x86_model *model, const struct x86_registers *saved);

#endif
