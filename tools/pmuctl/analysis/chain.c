// SPDX-License-Identifier: GPL-2.0-only
#include "unwind/unwind.h"

void chain_begin(struct chain *chain, const struct record *sample)
{
	bool in_kernel = record_mode(sample) == PERF_RECORD_MISC_KERNEL;

	chain->steps[0] = (struct step){ sample->ip, in_kernel };
	chain->nr = 1;
	chain->end = CHAIN_WHOLE;
}

void chain_read_listed(struct chain *chain, const struct perf_event_attr *attr,
		       const struct record *sample)
{
	size_t limit = attr->sample_max_stack ? attr->sample_max_stack : PERF_MAX_STACK_DEPTH;
	bool from_user = record_mode(sample) == PERF_RECORD_MISC_USER;
	uint64_t own = from_user ? PERF_CONTEXT_USER : PERF_CONTEXT_KERNEL, context = own;
	struct cursor list = sample->chain;
	bool is_first = true;
	size_t nr_listed = 0;

	chain_begin(chain, sample);
	if (!from_user && !chain->steps[0].in_kernel)
		return;
	while (list.left && chain->nr < CHAIN_MAX) {
		uint64_t address = cursor_u64(&list);

		if (address >= PERF_CONTEXT_MAX) {
			/* User mode is the last; any later marker came off a wild stack. */
			if (context == PERF_CONTEXT_USER && !is_first)
				break;
			context = address;
			is_first = true;
			continue;
		}
		nr_listed++;
		/*
		 * The first in the sample's own mode is where the interrupt
		 * arrived, which a precise sample's address improves on.
		 */
		if (context == own ? !is_first : context == PERF_CONTEXT_USER) {
			chain->steps[chain->nr++] =
				(struct step){ address, context == PERF_CONTEXT_KERNEL, !is_first };
		}
		is_first = false;
	}
	if (nr_listed >= limit || chain->nr == CHAIN_MAX)
		chain->end = CHAIN_TOO_DEEP;
}

static size_t count_kernel_steps(const struct chain *chain)
{
	size_t nr = 0;

	while (nr < chain->nr && chain->steps[nr].in_kernel)
		nr++;
	return nr;
}

static void unwind_user_part(struct chain *chain, struct machine *machine,
			     const struct record *sample)
{
	enum chain_end listed_end = chain->end;

	chain->nr = count_kernel_steps(chain);
	unwind(machine->unwinder, machine_maps(machine, sample->pid), &sample->user, chain);
	chain->nr += !chain->nr;
	chain->steps[0].address = sample->ip;
	if (chain->steps[0].in_kernel && listed_end != CHAIN_WHOLE)
		chain->end = listed_end;
}

static void insert_frameless_caller(struct chain *chain, struct machine *machine,
				    const struct record *sample)
{
	size_t at = count_kernel_steps(chain) + 1;
	struct step *step = &chain->steps[at];
	uint64_t caller;

	if (at > chain->nr || chain->nr == CHAIN_MAX)
		return;
	caller = unwind_frameless_caller(machine->unwinder, machine_maps(machine, sample->pid),
					 &sample->user, step[-1].address,
					 at < chain->nr ? step->address : 0);
	if (!caller)
		return;
	memmove(step + 1, step, (chain->nr++ - at) * sizeof(*step));
	*step = (struct step){ .address = caller, .is_return = true, .is_unwound = true };
}

void chain_read(struct chain *chain, struct machine *machine, const struct perf_event_attr *attr,
		const struct record *sample)
{
	chain_read_listed(chain, attr, sample);
	/* A kernel thread has no user mode, and a virtual machine's is not ours to read. */
	if (!sample->user.abi || record_mode(sample) > PERF_RECORD_MISC_USER)
		return;
	if (chain_is_unwound(attr))
		unwind_user_part(chain, machine, sample);
	else
		insert_frameless_caller(chain, machine, sample);
}
