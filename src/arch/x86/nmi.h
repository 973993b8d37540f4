/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_X86_NMI_H
#define PMUCTL_X86_NMI_H

/* The handler is in place from the first get until a while after the last put. */
int pmuctl_nmi_get(void);
void pmuctl_nmi_put(void);

void pmuctl_nmi_init(void);
void pmuctl_nmi_exit(void);

/* These are for this CPU. So many overflows were dealt with, and their NMIs may still come. */
void pmuctl_nmi_expect(unsigned int nr);
/* Gives those a moment. */
void pmuctl_nmi_await(void);

#endif
