/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_X86_WIPE_H
#define PMUCTL_X86_WIPE_H

#include <linux/mm_types.h>

/* All of these sleep, and need hotplug held off. */

/* At a claim: makes perf zero now what it would zero later. */
void pmuctl_x86_wipe_early(unsigned int cpu, bool rdpmc_is_open);
/* For a caller that may use rdpmc: the same wherever the claim could not do it. */
void pmuctl_x86_wipe_rest(void);
/* No CPU will run in this address space before it has loaded it anew. */
void pmuctl_x86_unload(struct mm_struct *mm);

#endif
