// SPDX-License-Identifier: GPL-2.0-only
#include <dwarf.h>

#include "unwind/expression.h"

#define MAX_OPERANDS 16

struct evaluation {
	struct state *state;
	const uint64_t *cfa;
	uint64_t operands[MAX_OPERANDS];
	size_t nr;
	bool failed;
};

static void push(struct evaluation *run, uint64_t value)
{
	if (run->nr < MAX_OPERANDS)
		run->operands[run->nr++] = state_wrap(run->state, value);
	else
		run->failed = true;
}

static uint64_t peek(struct evaluation *run, uint64_t depth)
{
	if (depth < run->nr)
		return run->operands[run->nr - 1 - depth];
	run->failed = true;
	return 0;
}

static uint64_t pop(struct evaluation *run)
{
	uint64_t value = peek(run, 0);

	run->nr -= !!run->nr;
	return value;
}

static void push_register(struct evaluation *run, uint64_t number, uint64_t offset)
{
	uint64_t value = 0;

	run->failed |= !registers_get(&run->state->registers, number, &value);
	push(run, value + offset);
}

static int64_t as_signed(const struct evaluation *run, uint64_t value)
{
	return run->state->isa->word_size == sizeof(int32_t) ? (int32_t)value : (int64_t)value;
}

static uint64_t combine(struct evaluation *run, unsigned int atom, uint64_t left, uint64_t right)
{
	switch (atom) {
	case DW_OP_plus:
		return left + right;
	case DW_OP_minus:
		return left - right;
	case DW_OP_mul:
		return left * right;
	case DW_OP_and:
		return left & right;
	case DW_OP_or:
		return left | right;
	case DW_OP_xor:
		return left ^ right;
	case DW_OP_shl:
		return right < 64 ? left << right : 0;
	case DW_OP_shr:
		return right < 64 ? left >> right : 0;
	case DW_OP_eq:
		return left == right;
	case DW_OP_ne:
		return left != right;
	case DW_OP_ge:
		return as_signed(run, left) >= as_signed(run, right);
	case DW_OP_gt:
		return as_signed(run, left) > as_signed(run, right);
	case DW_OP_le:
		return as_signed(run, left) <= as_signed(run, right);
	case DW_OP_lt:
		return as_signed(run, left) < as_signed(run, right);
	}
	run->failed = true;
	return 0;
}

static void execute(struct evaluation *run, const Dwarf_Op *op)
{
	uint64_t value = 0;

	switch (op->atom) {
	case DW_OP_lit0 ... DW_OP_lit31:
		push(run, op->atom - DW_OP_lit0);
		break;
	case DW_OP_const1u ... DW_OP_consts:
		push(run, op->number);
		break;
	case DW_OP_breg0 ... DW_OP_breg31:
		push_register(run, op->atom - DW_OP_breg0, op->number);
		break;
	case DW_OP_bregx:
		push_register(run, op->number, op->number2);
		break;
	case DW_OP_call_frame_cfa:
		run->failed |= !run->cfa;
		push(run, run->cfa ? *run->cfa : 0);
		break;
	case DW_OP_dup:
	case DW_OP_over:
		push(run, peek(run, op->atom == DW_OP_over));
		break;
	case DW_OP_drop:
		pop(run);
		break;
	case DW_OP_plus_uconst:
		push(run, pop(run) + op->number);
		break;
	case DW_OP_deref:
		run->failed |= !state_read(run->state, pop(run), &value);
		push(run, value);
		break;
	case DW_OP_nop:
		break;
	default:
		value = pop(run);
		push(run, combine(run, op->atom, pop(run), value));
	}
}

bool expression_evaluate(const Dwarf_Op *ops, size_t nr, struct state *state, const uint64_t *cfa,
			 uint64_t *result)
{
	struct evaluation run = { state, cfa };

	for (size_t i = 0; i < nr && !run.failed; i++)
		execute(&run, &ops[i]);
	*result = pop(&run);
	return !run.failed;
}
