// SPDX-License-Identifier: GPL-2.0-only
/* Without a hardware driver, the software PMU is the only one, and samples have no stacks. */
#include "arch/arch.h"
#include "arch/direct.h"
#include "arch/stack.h"

int pmuctl_arch_init(void)
{
	return 0;
}

void pmuctl_arch_exit(void)
{
}

void pmuctl_arch_add_cpu(unsigned int cpu)
{
}

const u64 pmuctl_arch_registers;

bool pmuctl_arch_user_is_saved(struct pt_regs *regs)
{
	return true;
}

bool pmuctl_arch_mm_is_loaded(struct mm_struct *mm)
{
	return false;
}

u64 *pmuctl_arch_put_kernel_callers(u64 *at, const u64 *end, struct pt_regs *regs)
{
	return at;
}

u64 *pmuctl_arch_put_user_callers(u64 *at, const u64 *end, struct pt_regs *regs)
{
	return at;
}

u64 *pmuctl_arch_put_registers(u64 *at, struct pt_regs *regs, u64 mask)
{
	return at;
}

struct pmuctl_grant *pmuctl_arch_grant(void)
{
	return ERR_PTR(-EOPNOTSUPP);
}

void pmuctl_arch_revoke(struct pmuctl_grant *grant)
{
}

void pmuctl_arch_disinherit(struct task_struct *child)
{
}

void pmuctl_arch_allow_reads(bool allowed)
{
}

u32 pmuctl_arch_user_counter(unsigned int counter)
{
	return counter;
}
