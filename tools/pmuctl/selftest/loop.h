/* SPDX-License-Identifier: GPL-2.0-only */
/* Loops whose instructions are known. */
#ifndef PMUCTL_SELFTEST_LOOP_H
#define PMUCTL_SELFTEST_LOOP_H

#include <stdbool.h>
#include <stdint.h>

#define LOOP_INSTRUCTIONS	64ULL	/* in a turn */
/* A few milliseconds: long beside an interrupt, and often without one. */
#define LOOP_TURNS		200000ULL

/* The same code at two addresses. */
void loop_here(uint64_t turns);
void loop_there(uint64_t turns);
bool loop_contains(void (*loop)(uint64_t turns), uint64_t address);

#endif
