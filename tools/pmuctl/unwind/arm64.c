// SPDX-License-Identifier: GPL-2.0-only
#include "unwind/arm64.h"
#include "util/memory.h"

#define INSTRUCTION_SIZE	4
#define MOV_X8_SIGRETURN	0xd2801168
#define SVC_0			0xd4000001
#define ADD_X29_SP		0x910003fd
#define ADD_IMMEDIATE_BITS	0x003ffc00
#define BRANCH_CLASS		0x14000000	/* with exceptions and system instructions */
#define CLASS_BITS		0x1c000000

#define LONGEST_PROLOGUE	32	/* in instructions */
#define LARGEST_VDSO_FRAMES	512
/* x0 to x30, sp and pc follow siginfo, the head of ucontext, and the fault's address. */
#define SIGNAL_FRAME_REGISTERS	(128 + 176 + 8)

uint64_t arm64_strip(const struct maps *maps, uint64_t address)
{
	/* A recording does not say how wide its kernel's addresses are. */
	static const uint8_t widths[] = { 52, 48, 47, 42, 39, 36 };

	for (size_t i = 0; i < ARRAY_SIZE(widths); i++) {
		uint64_t stripped = address & ((1ULL << widths[i]) - 1);

		if (maps_find(maps, stripped))
			return stripped;
	}
	return address;
}

bool arm64_is_in_prologue(const struct tables *tables, uint64_t place)
{
	struct cursor code = tables_code(tables, place);

	for (int i = 0; i < LONGEST_PROLOGUE; i++) {
		uint32_t instruction = cursor_u32(&code);

		if ((instruction & ~ADD_IMMEDIATE_BITS) == ADD_X29_SP)
			return true;
		if ((instruction & CLASS_BITS) == BRANCH_CLASS)
			break;
	}
	return false;
}

static bool begins_sigreturn(const struct tables *tables, uint64_t place)
{
	struct cursor code = tables_code(tables, place);

	return cursor_u32(&code) == MOV_X8_SIGRETURN && cursor_u32(&code) == SVC_0;
}

bool arm64_is_sigreturn(const struct tables *tables, uint64_t place)
{
	return begins_sigreturn(tables, place) ||
	       begins_sigreturn(tables, place - INSTRUCTION_SIZE);
}

bool arm64_leave_signal_frame(struct state *state)
{
	uint64_t at, value;

	if (!registers_get(&state->registers, ARM64_SP, &at))
		return false;
	at += SIGNAL_FRAME_REGISTERS;
	for (unsigned int i = 0; i <= ARM64_SP; i++, at += sizeof(value)) {
		if (!state_read(state, at, &value))
			return false;
		registers_set(&state->registers, i, value);
	}
	state->is_interrupted = true;
	return state_read(state, at, &state->pc);
}

/*
 * The vDSO keeps frame records and calls nothing outside itself. So a link register that points
 * outside is the way back, and one that points inside has been saved in the record.
 */
bool arm64_leave_vdso(struct state *state, const struct maps *maps, const struct map *vdso)
{
	struct registers *registers = &state->registers;
	uint64_t record, link = 0, saved_link, saved_record;
	bool links_outside = false;

	if (!registers_get(registers, ARM64_FP, &record))
		return false;
	if (registers_get(registers, ARM64_LR, &link)) {
		const struct map *map;

		link = arm64_strip(maps, link);
		map = maps_find(maps, link);
		links_outside = map && map->object != vdso->object;
	}
	if (!state_read(state, record, &saved_record) ||
	    !state_read(state, record + sizeof(record), &saved_link))
		return false;

	saved_link = arm64_strip(maps, saved_link);
	state->pc = links_outside ? link : saved_link;
	if (state->pc == saved_link)
		registers_set(registers, ARM64_FP, saved_record);
	registers_get(registers, ARM64_SP, &state->lost_sp);
	registers->known &= 1U << ARM64_FP;
	state->is_interrupted = false;
	return true;
}

bool arm64_recover_stack_pointer(struct state *state, const struct rule *rule)
{
	uint64_t record, offset, sp;

	if (!registers_get(&state->registers, ARM64_FP, &record) ||
	    !rule_saves(rule, ARM64_FP, &offset))
		return false;
	if (rule->cfa.nr_ops || rule->cfa.base != ARM64_SP)
		return true;
	sp = record - offset - rule->cfa.offset;
	registers_set(&state->registers, ARM64_SP, sp);
	/* If x29 was not that function's own, this is far off. */
	return sp - state->lost_sp <= LARGEST_VDSO_FRAMES;
}
