/* SPDX-License-Identifier: GPL-2.0-only */
/* Loops whose instructions are known. */
#ifndef PMUCTL_SELFTEST_LOOP_H
#define PMUCTL_SELFTEST_LOOP_H

#include <stdbool.h>
#include <stdint.h>

#define LOOP_INSTRUCTIONS	64ULL	/* in a turn */
/* A few milliseconds: long beside an interrupt, and often without one. */
#define LOOP_TURNS		200000ULL

typedef void loop_function(uint64_t turns);

/* The same code at two addresses. */
loop_function loop_here, loop_there;
bool loop_contains(loop_function *loop, uint64_t address);

#endif
