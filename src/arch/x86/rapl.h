/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_X86_RAPL_H
#define PMUCTL_X86_RAPL_H

/* Registers the energy PMU, if the machine has one. */
int pmuctl_rapl_init(void);
void pmuctl_rapl_exit(void);

#endif
