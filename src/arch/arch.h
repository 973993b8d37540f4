/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_ARCH_H
#define PMUCTL_ARCH_H

/* Registers the machine's PMUs. Finding none is no error. */
int pmuctl_arch_init(void);
void pmuctl_arch_exit(void);

#endif
