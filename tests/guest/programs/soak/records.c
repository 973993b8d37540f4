// SPDX-License-Identifier: GPL-2.0-only
/* Every record must be as the ABI says, to its last byte. */
#include <asm/perf_regs.h>
#include <string.h>

#include "records.h"
#include "verdict.h"

#ifdef __aarch64__
#define ADDRESS_REGISTERS (1ULL << PERF_REG_ARM64_PC | 1ULL << PERF_REG_ARM64_SP)
#else
#define ADDRESS_REGISTERS (1ULL << PERF_REG_X86_IP | 1ULL << PERF_REG_X86_SP)
#endif

#define TRAILER_FIELDS	(PMUCTL_SAMPLE_TID | PMUCTL_SAMPLE_TIME | PMUCTL_SAMPLE_CPU | \
			 PMUCTL_SAMPLE_IDENTIFIER)

struct cursor {
	struct monitor *monitor;
	const struct pmuctl_config *config;
	uint32_t cpu;
	const struct perf_event_header *header;
	const uint64_t *at, *end;
};

static const uint64_t *skip(struct cursor *cursor, uint64_t nr_words)
{
	check(nr_words <= (uint64_t)(cursor->end - cursor->at),
	      "a record of type %u and size %u is too short", cursor->header->type,
	      cursor->header->size);
	cursor->at += nr_words;
	return cursor->at - nr_words;
}

static uint64_t take(struct cursor *cursor)
{
	check_words(skip(cursor, 1), sizeof(uint64_t));
	return cursor->at[-1];
}

static bool has(const struct cursor *cursor, uint64_t field)
{
	return cursor->config->sample_fields & field;
}

static uint64_t take_field(struct cursor *cursor, uint64_t field)
{
	return has(cursor, field) ? take(cursor) : 0;
}

static uint64_t take_id(struct cursor *cursor)
{
	uint64_t id = take_field(cursor, PMUCTL_SAMPLE_IDENTIFIER);

	check(id <= cursor->config->nr_events, "a record has the id %lu", id);
	return id;
}

static void take_origin(struct cursor *cursor)
{
	take_field(cursor, PMUCTL_SAMPLE_TID);
	take_field(cursor, PMUCTL_SAMPLE_TIME);
	if (has(cursor, PMUCTL_SAMPLE_CPU))
		check(take(cursor) == cursor->cpu, "a record is in another CPU's ring");
}

static void take_chain(struct cursor *cursor)
{
	uint32_t depth = cursor->config->chain_depth ?: PMUCTL_DEFAULT_CHAIN_DEPTH;
	uint64_t part = 0;

	for (uint64_t nr = take(cursor); nr; nr--) {
		uint64_t entry = take(cursor);

		if (entry >= PERF_CONTEXT_MAX) {
			check(entry == PERF_CONTEXT_USER ? part != entry :
			      entry == PERF_CONTEXT_KERNEL && !part && is_root(),
			      "a chain has the marker %ld after %ld", entry, part);
			part = entry;
			continue;
		}
		check(part && depth--, "a chain is too deep, or lacks its marker");
		check(part == PERF_CONTEXT_KERNEL || !is_kernel_address(entry),
		      "a user's chain has %#lx", entry);
	}
	if (part)
		saw(SAW_CHAIN);
}

/* The tester's own registers and stacks hold all sorts of things, and so prove nothing. */
static void take_registers(struct cursor *cursor)
{
	uint64_t abi = take(cursor);

	check(abi <= PERF_SAMPLE_REGS_ABI_64, "registers have the ABI %lu", abi);
	for (uint64_t left = abi ? cursor->config->user_registers : 0; left; left &= left - 1) {
		uint64_t value = *skip(cursor, 1);

		check(!(left & -left & ADDRESS_REGISTERS) || !is_kernel_address(value),
		      "a user's register has %#lx", value);
	}
}

static void take_stack(struct cursor *cursor)
{
	uint64_t size = take(cursor);

	check(size <= cursor->config->user_stack_size && !(size % 8), "a stack of %lu", size);
	if (!size)
		return;
	skip(cursor, size / 8);
	check(take(cursor) == size, "a stack has two sizes");
	saw(SAW_STACK);
}

static void take_sample(struct cursor *cursor)
{
	uint16_t mode = cursor->header->misc;
	uint64_t id = take_id(cursor), ip = take_field(cursor, PMUCTL_SAMPLE_IP), weight;

	check(mode == PERF_RECORD_MISC_USER ? !is_kernel_address(ip) :
	      mode == PERF_RECORD_MISC_KERNEL && is_root(),
	      "a sample at %#lx in mode %u", ip, mode);
	take_origin(cursor);
	weight = take_field(cursor, PMUCTL_SAMPLE_PERIOD);
	if (has(cursor, PMUCTL_SAMPLE_CALLCHAIN))
		take_chain(cursor);
	if (has(cursor, PMUCTL_SAMPLE_REGS_USER))
		take_registers(cursor);
	if (has(cursor, PMUCTL_SAMPLE_STACK_USER))
		take_stack(cursor);

	if (has(cursor, PMUCTL_SAMPLE_IDENTIFIER)) {
		check(id && cursor->monitor->draft.events[id - 1].period, "a sample of %lu", id);
		cursor->monitor->seen[id - 1].nr_written++;
		cursor->monitor->seen[id - 1].written += weight;
	}
	saw(SAW_SAMPLE);
}

static void take_name(struct cursor *cursor)
{
	const uint64_t *trailer =
		cursor->end - __builtin_popcountll(cursor->config->sample_fields & TRAILER_FIELDS);
	size_t nr_words = trailer - cursor->at;
	const char *name = (const char *)skip(cursor, nr_words);

	check_name(name, nr_words * sizeof(uint64_t));
	check(is_root() || cursor->header->type != PERF_RECORD_MMAP2 || !strstr(name, "/secret"),
	      "nobody saw where a setuid program is mapped");
}

static void take_note(struct cursor *cursor, unsigned int nr_words, bool has_name, enum kind sign)
{
	check(sign != SAW_SIDEBAND || cursor->config->flags & PMUCTL_CONFIG_SIDEBAND,
	      "side-band that was not asked for");
	while (nr_words--)
		take(cursor);
	if (has_name)
		take_name(cursor);
	take_origin(cursor);
	take_id(cursor);
	saw(sign);
}

static void take_reading(struct cursor *cursor)
{
	const struct pmuctl_reading_record *record = (const void *)cursor->header;

	skip(cursor, sizeof(*record) / 8 - 1);
	check_words(record, sizeof(*record));
	check(cursor->config->interval_ns && record->first_interval <= record->last_interval &&
	      record->first_event + record->nr_values <= cursor->config->nr_events &&
	      record->value_size == sizeof(struct pmuctl_value),
	      "a reading of intervals %llu to %llu is wrong", record->first_interval,
	      record->last_interval);
	for (uint32_t i = 0; i < record->nr_values; i++)
		check_value(cursor->monitor, record->first_event + i,
			    (const void *)skip(cursor, sizeof(struct pmuctl_value) / 8));
	saw(SAW_READING);
}

static void take_record(struct cursor *cursor)
{
	switch (cursor->header->type) {
	case PERF_RECORD_SAMPLE:
		take_sample(cursor);
		break;
	case PERF_RECORD_MMAP2:
		take_note(cursor, 8, true, SAW_SIDEBAND);
		break;
	case PERF_RECORD_COMM:
		take_note(cursor, 1, true, SAW_SIDEBAND);
		break;
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		take_note(cursor, 3, false, SAW_SIDEBAND);
		break;
	case PERF_RECORD_LOST:
		take_note(cursor, 2, false, SAW_LOST);
		break;
	case PERF_RECORD_THROTTLE:
	case PERF_RECORD_UNTHROTTLE:
		take_note(cursor, 3, false, SAW_THROTTLE);
		break;
	case PMUCTL_RECORD_READING:
		take_reading(cursor);
		break;
	default:
		fail("a record has the type %#x", cursor->header->type);
	}
	check(cursor->at == cursor->end, "a record of type %u and size %u is too long",
	      cursor->header->type, cursor->header->size);
}

static void check_records(struct monitor *monitor, uint32_t cpu,
			  const struct pmuctl_ring_page *page, uint64_t head)
{
	const struct pmuctl_config *config = &monitor->draft.config;
	uint64_t page_size = getpagesize(), size = config->ring_pages * page_size;

	check(page->data_offset == page_size && page->data_size == size &&
	      head - page->tail <= size, "a ring of %llu bytes has head %lu and tail %llu",
	      page->data_size, head, page->tail);
	check_words(page, sizeof(*page));
	for (uint64_t tail = page->tail; tail != head;) {
		const uint64_t *at = (const uint64_t *)page + (page_size + tail % size) / 8;
		const struct perf_event_header *header = (const void *)at;

		check(header->size && !(header->size % 8) && header->size <= head - tail,
		      "a record has the size %u", header->size);
		take_record(&(struct cursor){
			monitor, config, cpu, header, at + 1, at + header->size / 8
		});
		tail += header->size;
	}
}

/* A ring that was scribbled on is only kept flowing. The monitor's others must be sound. */
void drain_ring(struct monitor *monitor, uint32_t cpu, struct pmuctl_ring_page *page)
{
	uint64_t head;

	pthread_mutex_lock(&monitor->rings_lock);
	head = __atomic_load_n(&page->head, __ATOMIC_ACQUIRE);
	/* An empty ring is no work for the module, and so no operation. */
	if (head != page->tail)
		tally(OP_DRAIN, true);
	if (!(monitor->scribbled >> cpu & 1))
		check_records(monitor, cpu, page, head);
	__atomic_store_n(&page->tail, head, __ATOMIC_RELEASE);
	pthread_mutex_unlock(&monitor->rings_lock);
}
