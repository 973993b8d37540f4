/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_PLACE_H
#define PMUCTL_PLACE_H

#include <linux/ptrace.h>

/* Where an interrupt found the CPU. */
struct pmuctl_place {
	u64 ip;
	bool in_user;
	struct pt_regs *regs;		/* NULL once the interrupt has returned */
};

static inline struct pmuctl_place pmuctl_place_of(struct pt_regs *regs)
{
	return (struct pmuctl_place){ instruction_pointer(regs), user_mode(regs), regs };
}

#endif
