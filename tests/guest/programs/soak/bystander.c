// SPDX-License-Identifier: GPL-2.0-only
/*
 * A process that samples itself and does nothing wrong. Whatever the others do meanwhile, it
 * must lose no sample, and its rings, ledgers and counts must agree exactly.
 */
#include "calls.h"
#include "mappings.h"
#include "reads.h"
#include "records.h"
#include "roles.h"
#include "verdict.h"

#define NR_EVENTS	2
#define NR_ROUNDS	3
#define PERIOD		2000000

static bool set_up(struct monitor *monitor)
{
	struct draft draft = {
		.config = {
			.size = sizeof(draft.config),
			.events = (uintptr_t)draft.events,
			.nr_events = NR_EVENTS,
			.event_size = sizeof(*draft.events),
			.target = PMUCTL_TARGET_TASKS,
			.sample_fields = PMUCTL_SAMPLE_IDENTIFIER | PMUCTL_SAMPLE_IP |
					 PMUCTL_SAMPLE_CPU | PMUCTL_SAMPLE_PERIOD,
			.ring_pages = 16,
		},
		.events = {
			{ PMUCTL_TYPE_SOFTWARE, .period = PERIOD, .flags = PMUCTL_EVENT_NO_KERNEL },
			{ PMUCTL_TYPE_HARDWARE, .period = PERIOD, .flags = PMUCTL_EVENT_NO_KERNEL },
		},
		.signs = { SAW_TASK_COUNT, SAW_TASK_COUNT },
		.cpus = (1U << board->nr_cpus) - 1,
	};

	return configure(monitor, &draft) && attach_caller(monitor, 0);
}

static void audit(struct monitor *monitor)
{
	const struct pmuctl_value *values = fetch_totals(monitor, 0);
	const uint64_t counts[NR_EVENTS] = { values[0].count, values[1].count };
	const struct pmuctl_ledger *ledger = fetch_ledgers(monitor), *seen = monitor->seen;

	check(ledger, "a stopped monitor has no ledger");
	for (int i = 0; i < NR_EVENTS; i++, ledger++, seen++) {
		check(ledger->count == counts[i], "READ has %lu, and the ledger %llu", counts[i],
		      ledger->count);
		check(ledger->nr_written == seen->nr_written && ledger->written == seen->written &&
		      !ledger->nr_lost,
		      "%llu samples of %llu were written and %llu lost, but %llu of %llu came",
		      ledger->nr_written, ledger->written, ledger->nr_lost, seen->nr_written,
		      seen->written);
	}
	if (monitor->seen[0].nr_written)
		saw(SAW_AUDIT);
}

static void sample(struct monitor *monitor, struct pmuctl_ring_page **rings)
{
	for (int round = 0; round < NR_ROUNDS; round++) {
		ALLOW(call(monitor, OP_START, NULL), 0);
		spin(100000);
		usleep(below(10000));
		ALLOW(call(monitor, OP_STOP, NULL), 0);
		for (uint32_t cpu = 0; cpu < board->nr_cpus; cpu++)
			drain_ring(monitor, cpu, rings[cpu]);
	}
	audit(monitor);
}

void bystander_step(void)
{
	struct monitor *monitor = board->ebb ? NULL : monitor_open();
	struct pmuctl_ring_page *rings[MOST_CPUS] = {};
	uint32_t nr_rings = 0;

	if (!monitor)
		return;
	for (bool goes_on = set_up(monitor); goes_on && nr_rings < board->nr_cpus;) {
		rings[nr_rings] = map_ring(monitor, nr_rings);
		goes_on = rings[nr_rings];
		nr_rings += goes_on;
	}
	if (nr_rings == board->nr_cpus)
		sample(monitor, rings);
	monitor_close(monitor);
	while (nr_rings--)
		unmap(rings[nr_rings], ring_length(monitor));
	monitor_put(monitor);
}
