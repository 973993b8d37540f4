// SPDX-License-Identifier: GPL-2.0-only
/* Where nothing says how a frame is laid out, the chain ends: no caller is ever guessed. */
#include <elf.h>
#include <stdlib.h>

#include "unwind/arm64.h"
#include "unwind/sites.h"
#include "unwind/unwind.h"
#include "util/memory.h"

#define THUMB_BIT 1ULL

struct unwinder {
	const char *arch;	/* or NULL */
	struct sites sites;
};

enum progress { STUCK, MOVED, ARRIVED };

struct unwinder *unwinder_open(struct names *names, const char *arch)
{
	struct unwinder *unwinder = allocate(1, sizeof(*unwinder));

	unwinder->arch = arch;
	sites_init(&unwinder->sites, names);
	return unwinder;
}

/* An unfinished file does not say where it is from, but x86 has no register of that number. */
static const struct isa *isa_of(const struct unwinder *unwinder, const struct user_state *user)
{
	const char *likely = user->mask >> ARM64_LR & 1 ? "aarch64" : "x86_64";

	return isa_find(unwinder->arch ? unwinder->arch : likely,
			user->abi == PERF_SAMPLE_REGS_ABI_32);
}

static uint64_t plain_address(const struct isa *isa, const struct maps *maps, uint64_t address)
{
	if (isa->machine == EM_AARCH64)
		return arm64_strip(maps, address);
	return isa->machine == EM_ARM ? address & ~THUMB_BIT : address;
}

static enum progress leave_arm64_vdso(struct state *state, const struct maps *maps,
				      const struct map *map, const struct site *site,
				      struct step *step)
{
	if (!site->tables)
		return STUCK;
	if (!arm64_is_sigreturn(site->tables, site->key.place + step->is_return))
		return arm64_leave_vdso(state, maps, map) ? MOVED : STUCK;
	step->is_return = false;
	return arm64_leave_signal_frame(state) ? MOVED : STUCK;
}

/* Nothing called the code that a signal handler returns to, so its step is corrected here. */
static enum progress leave_frame(struct unwinder *unwinder, struct state *state,
				 const struct maps *maps, struct step *step)
{
	uint64_t address = step->address - step->is_return, sp;
	const struct map *map = maps_find(maps, address);
	bool is_arm64 = state->isa->machine == EM_AARCH64;
	const struct site *site;

	state->miss = MISS_NONE;
	if (!map)
		return STUCK;
	site = sites_find(&unwinder->sites, state->isa, map, address);
	if (!site->rule && is_arm64 && map->object->origin.kind == OBJECT_VDSO)
		return leave_arm64_vdso(state, maps, map, site, step);
	if (!site->rule)
		return STUCK;
	if (site->rule->is_outermost)
		return ARRIVED;
	if (site->rule->is_signal_frame)
		step->is_return = false;
	if (is_arm64 && !registers_get(&state->registers, ARM64_SP, &sp) &&
	    !arm64_recover_stack_pointer(state, site->rule))
		return STUCK;
	return rule_apply(site->rule, state) ? MOVED : STUCK;
}

static enum chain_end why_stuck(const struct state *state, const struct user_state *user)
{
	if (state->miss == MISS_NONE)
		return CHAIN_NO_UNWIND_DATA;
	return state->miss == MISS_ABOVE && user->stack_is_full ? CHAIN_SHORT_STACK :
								  CHAIN_UNREADABLE_STACK;
}

static enum chain_end walk(struct unwinder *unwinder, const struct maps *maps,
			   const struct user_state *user, struct chain *chain)
{
	const struct isa *isa = isa_of(unwinder, user);
	struct state state;

	if (!isa || !state_init(&state, isa, user))
		return CHAIN_NO_UNWIND_DATA;
	while (chain->nr < CHAIN_MAX) {
		struct step *step = &chain->steps[chain->nr++];
		enum progress progress;

		*step = (struct step){
			.address = state.pc,
			.is_return = !state.is_interrupted,
			.is_unwound = true,
		};
		progress = leave_frame(unwinder, &state, maps, step);
		if (progress == STUCK)
			return why_stuck(&state, user);
		if (progress == ARRIVED)
			return CHAIN_WHOLE;
		state.pc = plain_address(state.isa, maps, state.pc);
		/* That is how some threads and coroutines begin. */
		if (!state.pc && !state.is_interrupted)
			return CHAIN_WHOLE;
		if (!maps_find(maps, state.pc - !state.is_interrupted))
			return CHAIN_NO_UNWIND_DATA;
	}
	return CHAIN_TOO_DEEP;
}

void unwind(struct unwinder *unwinder, const struct maps *maps, const struct user_state *user,
	    struct chain *chain)
{
	sites_trim(&unwinder->sites);
	chain->end = walk(unwinder, maps, user, chain);
}

static bool is_frameless(const struct site *site)
{
	uint64_t offset;

	if (!site->rule || site->rule->is_outermost || site->rule->return_address != ARM64_LR)
		return false;
	if (rule_saves(site->rule, ARM64_LR, &offset))
		return arm64_is_in_prologue(site->tables, site->key.place);
	return !rule_has(site->rule, ARM64_LR);
}

uint64_t unwind_frameless_caller(struct unwinder *unwinder, const struct maps *maps,
				 const struct user_state *user, uint64_t address, uint64_t next)
{
	const struct map *map = maps_find(maps, address), *caller;
	const struct isa *isa = isa_of(unwinder, user);
	struct state state;
	uint64_t link;

	if (!map || !isa || isa->machine != EM_AARCH64)
		return 0;
	state_init(&state, isa, user);
	if (!registers_get(&state.registers, ARM64_LR, &link))
		return 0;
	link = arm64_strip(maps, link);
	caller = maps_find(maps, link - 1);
	if (!caller)
		return 0;
	/* The vDSO has no CFI, but neither does it call anything outside itself. */
	if (map->object->origin.kind == OBJECT_VDSO)
		return caller != map && link != next ? link : 0;
	sites_trim(&unwinder->sites);
	return is_frameless(sites_find(&unwinder->sites, isa, map, address)) ? link : 0;
}

bool unwind_is_outermost(struct unwinder *unwinder, const struct maps *maps, uint64_t address)
{
	const struct map *map = maps_find(maps, address);

	if (!map || !unwinder->arch)
		return false;
	sites_trim(&unwinder->sites);
	/* Without registers, only the file says how wide the task is. */
	for (int is_32_bit = 0; is_32_bit <= 1; is_32_bit++) {
		const struct isa *isa = isa_find(unwinder->arch, is_32_bit);
		const struct site *site;

		if (!isa)
			continue;
		site = sites_find(&unwinder->sites, isa, map, address);
		if (site->tables)
			return site->rule && site->rule->is_outermost;
	}
	return false;
}

void unwinder_close(struct unwinder *unwinder)
{
	sites_free(&unwinder->sites);
	free(unwinder);
}
