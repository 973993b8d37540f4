/* SPDX-License-Identifier: GPL-2.0-only */
/* How to get from a frame's registers to its caller's, at one instruction. */
#ifndef PMUCTL_UNWIND_RULE_H
#define PMUCTL_UNWIND_RULE_H

#include <elfutils/libdw.h>

#include "unwind/state.h"

/* A base plus an offset, which nearly all are; or else an expression. */
struct formula {
	uint8_t target;		/* the register that it recovers */
	uint8_t base;		/* a register, or the CFA */
	bool is_address;	/* of the value, on the stack */
	uint32_t nr_ops;
	union {
		uint64_t offset;
		const Dwarf_Op *ops;
	};
};

/* Registers with no formula keep their values. */
struct rule {
	bool is_outermost;
	bool is_signal_frame;
	uint8_t return_address;
	uint8_t nr_formulas;
	struct formula cfa;
	struct formula formulas[];
};

/* These give a rule to free, or NULL. The first is good for as long as the CFI is. */
struct rule *rule_from_cfi(const struct isa *isa, Dwarf_CFI *cfi, uint64_t address);
/* That of any function's first instruction. */
struct rule *rule_at_call(const struct isa *isa);
struct rule *rule_for_outermost(void);

bool rule_has(const struct rule *rule, unsigned int number);
/* Whether the register lies on the stack, at this offset from the CFA. */
bool rule_saves(const struct rule *rule, unsigned int number, uint64_t *offset);
/* Moves the state to the caller. If that fails, its miss says whether for lack of stack. */
bool rule_apply(const struct rule *rule, struct state *state);

#endif
