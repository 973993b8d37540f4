// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdbool.h>
#include <string.h>

#include "decode.h"

struct words {
	const uint64_t *at;
	size_t nr;
	bool is_bad;
};

static const uint64_t *take(struct words *words, uint64_t nr)
{
	if (nr > words->nr) {
		words->is_bad = true;
		return NULL;
	}
	words->at += nr;
	words->nr -= nr;
	return words->at - nr;
}

static uint64_t take_one(struct words *words)
{
	const uint64_t *word = take(words, 1);

	return word ? *word : 0;
}

static int32_t take_event(struct words *words, const struct pmuctl_layout *layout)
{
	uint64_t index = take_one(words) - 1;

	words->is_bad |= index >= layout->nr_events;
	return (int32_t)index;
}

static void take_ids(struct words *words, struct pmuctl_sample *sample)
{
	uint64_t word = take_one(words);
	int32_t ids[2];

	memcpy(ids, &word, sizeof(ids));
	sample->pid = ids[0];
	sample->tid = ids[1];
}

/* Returns the length of the part that this marker begins, or 0 if another comes next. */
static uint32_t take_part(struct words *chain, uint64_t marker, const uint64_t **addresses)
{
	uint32_t nr = 0;

	if (!chain->nr || *chain->at != marker)
		return 0;
	take(chain, 1);
	while (nr < chain->nr && chain->at[nr] != PERF_CONTEXT_USER)
		nr++;
	*addresses = take(chain, nr);
	return nr;
}

static void take_chain(struct words *words, struct pmuctl_sample *sample)
{
	uint64_t nr = take_one(words);
	struct words chain = { take(words, nr), nr };

	if (!chain.at)
		return;
	sample->nr_kernel_chain = take_part(&chain, PERF_CONTEXT_KERNEL, &sample->kernel_chain);
	sample->nr_user_chain = take_part(&chain, PERF_CONTEXT_USER, &sample->user_chain);
	words->is_bad |= chain.nr != 0;
}

static void take_registers(struct words *words, uint32_t nr, struct pmuctl_sample *sample)
{
	sample->registers_abi = take_one(words);
	if (sample->registers_abi == PERF_SAMPLE_REGS_ABI_NONE)
		return;
	sample->registers = take(words, nr);
	sample->nr_registers = nr;
}

static void take_stack(struct words *words, struct pmuctl_sample *sample)
{
	uint64_t size = take_one(words);

	if (!size)
		return;
	sample->stack = take(words, size / sizeof(uint64_t));
	sample->stack_size = size;
	words->is_bad |= size % sizeof(uint64_t) || take_one(words) != size;
}

static void take_sample(struct words *words, const struct pmuctl_layout *layout,
			struct pmuctl_sample *sample)
{
	if (layout->fields & PMUCTL_SAMPLE_IDENTIFIER)
		sample->event = take_event(words, layout);
	else if (layout->nr_events == 1)
		sample->event = 0;
	if (layout->fields & PMUCTL_SAMPLE_IP)
		sample->ip = take_one(words);
	if (layout->fields & PMUCTL_SAMPLE_TID)
		take_ids(words, sample);
	if (layout->fields & PMUCTL_SAMPLE_TIME)
		sample->time = take_one(words);
	if (layout->fields & PMUCTL_SAMPLE_CPU)
		take(words, 1);
	if (layout->fields & PMUCTL_SAMPLE_PERIOD)
		sample->period = take_one(words);
	if (layout->fields & PMUCTL_SAMPLE_CALLCHAIN)
		take_chain(words, sample);
	if (layout->fields & PMUCTL_SAMPLE_REGS_USER)
		take_registers(words, layout->nr_registers, sample);
	if (layout->fields & PMUCTL_SAMPLE_STACK_USER)
		take_stack(words, sample);
	words->is_bad |= words->nr != 0;
}

int pmuctl_decode(const struct pmuctl_layout *layout, const struct perf_event_header *record,
		  struct pmuctl_sample *sample)
{
	struct words words = { (const void *)record, record->size / sizeof(uint64_t) };

	take(&words, 1);
	sample->record = record;
	switch (record->type) {
	case PERF_RECORD_SAMPLE:
		sample->kind = PMUCTL_KIND_SAMPLE;
		if ((record->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL)
			sample->flags = PMUCTL_SAMPLE_IN_KERNEL;
		take_sample(&words, layout, sample);
		break;
	case PERF_RECORD_THROTTLE:
	case PERF_RECORD_UNTHROTTLE:
		sample->kind = record->type == PERF_RECORD_THROTTLE ? PMUCTL_KIND_THROTTLE :
								      PMUCTL_KIND_UNTHROTTLE;
		sample->time = take_one(&words);
		sample->event = take_event(&words, layout);
		break;
	default:
		sample->kind = PMUCTL_KIND_OTHER;
	}
	return words.is_bad ? -EBADMSG : 0;
}
