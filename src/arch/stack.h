/* SPDX-License-Identifier: GPL-2.0-only */
/* An architecture's registers and frames. All of it is for the current task, and safe in an NMI. */
#ifndef PMUCTL_ARCH_STACK_H
#define PMUCTL_ARCH_STACK_H

#include <linux/ptrace.h>

/* In perf's numbering. With none, the functions that put something are never called. */
extern const u64 pmuctl_arch_registers;

/* Had the kernel saved all of task_pt_regs(), when it was interrupted here? */
bool pmuctl_arch_user_is_saved(struct pt_regs *regs);
/* Do user addresses lead to this address space? In a task switch they do not. */
bool pmuctl_arch_mm_is_loaded(struct mm_struct *mm);

/*
 * These write words from at on, and return where they stopped. Callers are the
 * return addresses above the instruction pointer, of which there is room for at
 * least one before end.
 */
u64 *pmuctl_arch_put_kernel_callers(u64 *at, const u64 *end, struct pt_regs *regs);
/* Page faults are disabled. */
u64 *pmuctl_arch_put_user_callers(u64 *at, const u64 *end, struct pt_regs *regs);
/* The ABI, and then those of the mask. */
u64 *pmuctl_arch_put_registers(u64 *at, struct pt_regs *regs, u64 mask);

#endif
