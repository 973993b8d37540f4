/* SPDX-License-Identifier: GPL-2.0-only */
/* What arm64 needs beyond CFI, of which its vDSO has none. */
#ifndef PMUCTL_UNWIND_ARM64_H
#define PMUCTL_UNWIND_ARM64_H

#include "analysis/maps.h"
#include "unwind/tables.h"

/* A return address without its pointer authentication code. */
uint64_t arm64_strip(const struct maps *maps, uint64_t address);
/* Whether the function has yet to point x29 at the frame record that it has stored. */
bool arm64_is_in_prologue(const struct tables *tables, uint64_t place);
/* Whether this is the code that signal handlers return to. */
bool arm64_is_sigreturn(const struct tables *tables, uint64_t place);

/* These move the state to the caller, as rule_apply() does. */
bool arm64_leave_signal_frame(struct state *state);
/* It loses the stack pointer. */
bool arm64_leave_vdso(struct state *state, const struct maps *maps, const struct map *vdso);
/* Finds that again from x29, for a function that keeps a frame record. */
bool arm64_recover_stack_pointer(struct state *state, const struct rule *rule);

#endif
