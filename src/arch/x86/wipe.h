/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_X86_WIPE_H
#define PMUCTL_X86_WIPE_H

/* Makes perf zero now what it would zero later. It sleeps, and needs hotplug held off. */
void pmuctl_x86_wipe_early(unsigned int cpu);

#endif
