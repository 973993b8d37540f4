/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds a sample's callers in user mode from its registers and stack, with libdw. */
#ifndef PMUCTL_UNWIND_UNWIND_H
#define PMUCTL_UNWIND_UNWIND_H

#include "analysis/chain.h"

struct unwinder;

/* arch is as uname gives it. If it is NULL, each sample's registers tell. */
struct unwinder *unwinder_open(struct names *names, const char *arch);
/* Adds the user steps, the interrupted address first, and sets the chain's end. */
void unwind(struct unwinder *unwinder, const struct maps *maps, const struct user_state *user,
	    struct chain *chain);
/*
 * A walk by frame pointer misses the caller of a function that has no frame at the address,
 * and goes on with next.
 * Returns where that function will return to, if a link register was recorded; else 0.
 */
uint64_t unwind_frameless_caller(struct unwinder *unwinder, const struct maps *maps,
				 const struct user_state *user, uint64_t address, uint64_t next);
/* Whether the unwind data say that the code at the address has no caller. */
bool unwind_is_outermost(struct unwinder *unwinder, const struct maps *maps, uint64_t address);
void unwinder_close(struct unwinder *unwinder);

#endif
