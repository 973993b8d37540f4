// SPDX-License-Identifier: GPL-2.0-only
#include "analysis/chain.h"

void chain_begin(struct chain *chain, const struct record *sample)
{
	chain->steps[0] = (struct step){ sample->ip, record_mode(sample) == PERF_RECORD_MISC_KERNEL };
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

void chain_read(struct chain *chain, struct machine *machine, const struct perf_event_attr *attr,
		const struct record *sample)
{
	chain_read_listed(chain, attr, sample);
}
