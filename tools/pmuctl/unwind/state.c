// SPDX-License-Identifier: GPL-2.0-only
#include "unwind/state.h"

/* A sample has only the registers of its mask, in their order. */
static bool find_register(const struct user_state *user, unsigned int number, uint64_t *value)
{
	struct cursor cursor = user->registers;
	uint64_t bit = 1ULL << number;

	cursor_split(&cursor, __builtin_popcountll(user->mask & (bit - 1)) * sizeof(*value));
	*value = cursor_u64(&cursor);
	return (user->mask & bit) && !cursor.overrun;
}

bool state_init(struct state *state, const struct isa *isa, const struct user_state *user)
{
	uint64_t value;

	*state = (struct state){ .isa = isa, .is_interrupted = true };
	for (unsigned int i = 0; i < isa->nr_registers; i++) {
		if (find_register(user, isa->perf_numbers[i], &value))
			registers_set(&state->registers, i, state_wrap(state, value));
	}
	if (registers_get(&state->registers, isa->stack_pointer, &state->stack_start))
		state->stack = user->stack;
	if (!find_register(user, isa->perf_pc, &value))
		return false;
	state->pc = state_wrap(state, value);
	return true;
}

bool state_read(struct state *state, uint64_t address, uint64_t *word)
{
	struct cursor cursor = state->stack;

	if (address < state->stack_start) {
		state->miss = MISS_BELOW;
		return false;
	}
	cursor_split(&cursor, address - state->stack_start);
	if (state->isa->word_size == sizeof(uint32_t))
		*word = cursor_u32(&cursor);
	else
		*word = cursor_u64(&cursor);
	state->miss = cursor.overrun ? MISS_ABOVE : MISS_NONE;
	return !cursor.overrun;
}
