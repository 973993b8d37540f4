/* SPDX-License-Identifier: GPL-2.0-only */
/* Registers that no real CPU has, by which tests set up the emulated PMU. */
#ifndef EMULATED_LAB_H
#define EMULATED_LAB_H

/* An interrupt comes up to this many instructions after its overflow; 0 at first. */
#define LAB_MSR_LATENESS	0x1ab00000
/* Cycles to an instruction; 1 at first, and 0 kills them. Set it while nothing counts. */
#define LAB_MSR_CPI		0x1ab00001
/* Interrupts that came after their counter had been stopped. Read-only. */
#define LAB_MSR_STRAYS		0x1ab00002
/* The address of a select that firmware leaves counting on the boot CPU at a wake-up, or 0. */
#define LAB_MSR_LEFTOVER	0x1ab00003

#endif
