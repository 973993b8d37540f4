// SPDX-License-Identifier: GPL-2.0-only
#include <dwarf.h>
#include <stdlib.h>

#include "unwind/expression.h"
#include "unwind/rule.h"
#include "util/memory.h"

#define BASE_CFA NR_REGISTERS

static struct rule *allocate_rule(size_t nr_formulas)
{
	struct rule *rule = allocate(1, sizeof(*rule) + nr_formulas * sizeof(*rule->formulas));

	rule->nr_formulas = nr_formulas;
	return rule;
}

/* libdw keeps the expressions that it has read, but not the short forms that it makes up. */
static bool take_ops(struct formula *formula, const Dwarf_Op *ops, size_t nr)
{
	if (nr == 1 && (ops->atom == DW_OP_bregx || ops->atom == DW_OP_regx)) {
		formula->base = ops->number;
		formula->offset = ops->atom == DW_OP_bregx ? ops->number2 : 0;
		formula->is_address &= ops->atom == DW_OP_bregx;
		return ops->number < NR_REGISTERS;
	}
	if (nr && ops->atom == DW_OP_call_frame_cfa &&
	    (nr == 1 || (nr == 2 && ops[1].atom == DW_OP_plus_uconst))) {
		formula->base = BASE_CFA;
		formula->offset = nr == 2 ? ops[1].number : 0;
		return true;
	}
	formula->ops = ops;
	formula->nr_ops = nr;
	return nr;
}

static struct rule *translate(const struct isa *isa, Dwarf_Frame *frame)
{
	struct formula formulas[NR_REGISTERS], cfa = {};
	bool is_signal_frame;
	int column = dwarf_frame_info(frame, NULL, NULL, &is_signal_frame);
	size_t nr = 0, nr_ops;
	Dwarf_Op room[3], *ops;
	struct rule *rule;

	if (column < 0 || column >= isa->nr_registers || dwarf_frame_cfa(frame, &ops, &nr_ops) ||
	    !take_ops(&cfa, ops, nr_ops))
		return NULL;
	for (int i = 0; i < isa->nr_registers; i++) {
		bool is_value;

		if (dwarf_frame_register(frame, i, room, &ops, &nr_ops))
			return NULL;
		/* libdw also calls undefined what CFI leaves unsaid, such as x86-64's rbx. */
		if (!nr_ops && ops && i == column && i == isa->return_address)
			return rule_for_outermost();
		if (!nr_ops)
			continue;
		is_value = ops[nr_ops - 1].atom == DW_OP_stack_value;
		formulas[nr] = (struct formula){ .target = i, .is_address = !is_value };
		if (!take_ops(&formulas[nr++], ops, nr_ops - is_value))
			return NULL;
	}

	rule = allocate_rule(nr);
	rule->is_signal_frame = is_signal_frame;
	rule->return_address = column;
	rule->cfa = cfa;
	memcpy(rule->formulas, formulas, nr * sizeof(*formulas));
	return rule;
}

struct rule *rule_from_cfi(const struct isa *isa, Dwarf_CFI *cfi, uint64_t address)
{
	Dwarf_Frame *frame;
	struct rule *rule;

	if (!cfi || dwarf_cfi_addrframe(cfi, address, &frame))
		return NULL;
	rule = translate(isa, frame);
	free(frame);
	return rule;
}

struct rule *rule_at_call(const struct isa *isa)
{
	struct rule *rule = allocate_rule(!isa->has_link_register);

	rule->return_address = isa->return_address;
	rule->cfa.base = isa->stack_pointer;
	if (isa->has_link_register)
		return rule;
	rule->cfa.offset = isa->word_size;
	rule->formulas[0] = (struct formula){
		.target = isa->return_address,
		.base = BASE_CFA,
		.is_address = true,
		.offset = -rule->cfa.offset,
	};
	return rule;
}

struct rule *rule_for_outermost(void)
{
	struct rule *rule = allocate_rule(0);

	rule->is_outermost = true;
	return rule;
}

static const struct formula *find_formula(const struct rule *rule, unsigned int number)
{
	for (size_t i = 0; i < rule->nr_formulas; i++) {
		if (rule->formulas[i].target == number)
			return &rule->formulas[i];
	}
	return NULL;
}

bool rule_has(const struct rule *rule, unsigned int number)
{
	return find_formula(rule, number);
}

bool rule_saves(const struct rule *rule, unsigned int number, uint64_t *offset)
{
	const struct formula *formula = find_formula(rule, number);

	if (!formula || !formula->is_address || formula->base != BASE_CFA)
		return false;
	*offset = formula->offset;
	return true;
}

static bool evaluate(const struct formula *formula, struct state *state, const uint64_t *cfa,
		     uint64_t *value)
{
	state->miss = MISS_NONE;
	if (formula->nr_ops) {
		if (!expression_evaluate(formula->ops, formula->nr_ops, state, cfa, value))
			return false;
	} else {
		if (formula->base == BASE_CFA && cfa)
			*value = *cfa;
		else if (!registers_get(&state->registers, formula->base, value))
			return false;
		*value = state_wrap(state, *value + formula->offset);
	}
	return !formula->is_address || state_read(state, *value, value);
}

/* A caller lies higher on the stack, unless the callee has no frame or has changed stacks. */
static bool is_outward(const struct rule *rule, const struct state *state,
		       const struct registers *caller)
{
	unsigned int sp = state->isa->stack_pointer;
	uint64_t before, after;

	if (rule->is_signal_frame || !registers_get(&state->registers, sp, &before))
		return true;
	return registers_get(caller, sp, &after) &&
	       (after > before || (after == before && state->is_interrupted));
}

bool rule_apply(const struct rule *rule, struct state *state)
{
	const struct isa *isa = state->isa;
	struct registers caller = state->registers;
	uint64_t cfa, value;

	if (!evaluate(&rule->cfa, state, NULL, &cfa))
		return false;
	registers_set(&caller, isa->stack_pointer, cfa);
	if (!isa->has_link_register)
		registers_forget(&caller, isa->return_address);

	for (size_t i = 0; i < rule->nr_formulas; i++) {
		const struct formula *formula = &rule->formulas[i];

		if (evaluate(formula, state, &cfa, &value))
			registers_set(&caller, formula->target, value);
		else if (formula->target == rule->return_address)
			return false;
		/* An epilogue's CFI still names the slots that it has popped. */
		else if (state->miss != MISS_BELOW)
			registers_forget(&caller, formula->target);
	}

	state->miss = MISS_NONE;
	if (!is_outward(rule, state, &caller) ||
	    !registers_get(&caller, rule->return_address, &state->pc))
		return false;
	/* The call overwrote what the caller had there. */
	if (isa->has_link_register)
		registers_forget(&caller, rule->return_address);
	state->registers = caller;
	state->is_interrupted = rule->is_signal_frame;
	return true;
}
