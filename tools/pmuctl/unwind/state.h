/* SPDX-License-Identifier: GPL-2.0-only */
/* A thread's registers in one of its frames, and the copy of its stack. */
#ifndef PMUCTL_UNWIND_STATE_H
#define PMUCTL_UNWIND_STATE_H

#include "analysis/records.h"
#include "unwind/isa.h"

struct registers {
	uint64_t values[NR_REGISTERS];
	uint32_t known;		/* a bit for each */
};

enum stack_miss { MISS_NONE, MISS_BELOW, MISS_ABOVE };

struct state {
	const struct isa *isa;
	struct registers registers;
	uint64_t pc;
	bool is_interrupted;	/* else pc is a return address */
	uint64_t stack_start;
	struct cursor stack;
	enum stack_miss miss;	/* of the latest read */
	uint64_t lost_sp;	/* the last stack pointer that was known, while none is */
};

/* Returns false if the sample lacks the program counter; the rest is set all the same. */
bool state_init(struct state *state, const struct isa *isa, const struct user_state *user);
/* Reads a word of the stack. */
bool state_read(struct state *state, uint64_t address, uint64_t *word);

/* Arithmetic wraps at the size of a word. */
static inline uint64_t state_wrap(const struct state *state, uint64_t number)
{
	return state->isa->word_size == sizeof(uint32_t) ? (uint32_t)number : number;
}

static inline bool registers_get(const struct registers *registers, uint64_t number,
				 uint64_t *value)
{
	if (number >= NR_REGISTERS || !(registers->known >> number & 1))
		return false;
	*value = registers->values[number];
	return true;
}

static inline void registers_set(struct registers *registers, unsigned int number, uint64_t value)
{
	registers->values[number] = value;
	registers->known |= 1U << number;
}

static inline void registers_forget(struct registers *registers, unsigned int number)
{
	registers->known &= ~(1U << number);
}

#endif
