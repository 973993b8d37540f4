/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_X86_STACK_H
#define PMUCTL_X86_STACK_H

/* Learns where system calls enter the kernel. */
void pmuctl_x86_stack_init(void);

#endif
