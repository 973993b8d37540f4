/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Evaluates the DWARF expressions that libdw finds in CFI. libdwfl's own evaluator comes only with
 * a walk that reads the tables anew for each process, and that guesses where there are none.
 */
#ifndef PMUCTL_UNWIND_EXPRESSION_H
#define PMUCTL_UNWIND_EXPRESSION_H

#include <elfutils/libdw.h>

#include "unwind/state.h"

/* cfa is NULL while it is being computed. Nothing that could loop is evaluated. */
bool expression_evaluate(const Dwarf_Op ops[], size_t nr, struct state *state, const uint64_t *cfa,
			 uint64_t *result);

#endif
