// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <sys/mman.h>

#include "draft.h"
#include "reads.h"
#include "verdict.h"

#define ROOM		(64UL << 10)
#define MOST_ROWS	32

void *at_the_edge(size_t size)
{
	static __thread char *room;

	if (!room) {
		room = mmap(NULL, 2 * ROOM, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		check(room != MAP_FAILED && !mprotect(room, ROOM, PROT_READ | PROT_WRITE),
		      "no room for replies: %m");
	}
	return room + ROOM - size;
}

struct pmuctl_read read_request(enum pmuctl_rows rows, uint32_t nr, uint32_t size)
{
	void *values = at_the_edge((size_t)nr * size);

	return (struct pmuctl_read){
		sizeof(struct pmuctl_read), rows, (uintptr_t)values, nr, size
	};
}

static const void *reply_to(const struct pmuctl_read *request)
{
	return at_the_edge((size_t)request->nr_values * request->value_size);
}

static struct pmuctl_read values_request(const struct monitor *monitor, enum pmuctl_rows rows,
					 uint32_t nr_rows)
{
	return read_request(rows, nr_rows * monitor->draft.config.nr_events,
			    sizeof(struct pmuctl_value));
}

static void check_rows(const struct monitor *monitor, const struct pmuctl_value *values,
		       int nr_rows)
{
	uint32_t nr_events = monitor->draft.config.nr_events;

	for (uint32_t i = 0; i < nr_rows * nr_events; i++)
		check_value(monitor, i % nr_events, &values[i]);
}

const struct pmuctl_value *fetch_totals(struct monitor *monitor, uint32_t flags)
{
	struct pmuctl_read request = values_request(monitor, PMUCTL_ROWS_TOTAL, 1);

	request.flags = flags;
	if (!ALLOW(call(monitor, OP_READ, &request), 0))
		return NULL;
	check_rows(monitor, reply_to(&request), 1);
	return reply_to(&request);
}

/* One thread at a time compares them with the last, unless a RESET may have come between. */
void read_totals(struct monitor *monitor)
{
	bool compares = !pthread_mutex_trylock(&monitor->totals_lock);
	unsigned int resets = monitor->resets_ended;
	const struct pmuctl_value *values;

	values = fetch_totals(monitor, sometimes(8, PMUCTL_READ_SNAPSHOT));
	if (!compares)
		return;
	if (values) {
		for (uint32_t i = 0; i < monitor->draft.config.nr_events; i++) {
			if (monitor->resets_begun == monitor->totals_resets)
				check_growth(monitor, i, &monitor->totals[i], &values[i]);
			monitor->totals[i] = values[i];
		}
		monitor->totals_resets = resets;
	}
	pthread_mutex_unlock(&monitor->totals_lock);
}

void read_by_cpu(struct monitor *monitor)
{
	uint16_t cpus = any_cpus();
	int nr_rows = __builtin_popcount(cpus & monitor->draft.cpus), result;
	struct pmuctl_read request = values_request(monitor, PMUCTL_ROWS_BY_CPU, nr_rows);

	request.cpus = (uintptr_t)&cpus;
	request.cpus_size = sizeof(cpus);
	result = call(monitor, OP_READ, &request);
	if (!ALLOW(result, nr_rows ? 0 : ENXIO))
		return;
	check(result == nr_rows, "%d rows for %d CPUs", result, nr_rows);
	check_rows(monitor, reply_to(&request), nr_rows);
}

static int name_rows(struct monitor *monitor)
{
	struct pmuctl_read request = read_request(PMUCTL_ROWS_BY_TASK, below(MOST_ROWS),
						  sizeof(struct pmuctl_task_info));
	const struct pmuctl_task_info *tasks = reply_to(&request);
	int nr_rows = call(monitor, OP_READ_TASKS, &request);

	ALLOW(nr_rows, 0);
	for (int i = 0; i < nr_rows && i < (int)request.nr_values; i++) {
		check_words(&tasks[i], sizeof(*tasks));
		check_name(tasks[i].name, sizeof(tasks[i].name));
		check(tasks[i].pid >= 0 && tasks[i].flags <= PMUCTL_TASK_INFO_GONE &&
		      !tasks[i].reserved, "the row of '%s' is wrong", tasks[i].name);
	}
	return nr_rows;
}

void read_by_task(struct monitor *monitor)
{
	struct pmuctl_read request = values_request(monitor, PMUCTL_ROWS_BY_TASK, MOST_ROWS);
	int nr_named, nr_rows;

	if (!(monitor->draft.config.flags & PMUCTL_CONFIG_BY_TASK))
		return;
	nr_named = name_rows(monitor);
	nr_rows = call(monitor, OP_READ, &request);
	if (!ALLOW(nr_rows, ENOSPC))
		return;
	check(nr_rows >= nr_named, "%d rows became %d", nr_named, nr_rows);
	check_rows(monitor, reply_to(&request), nr_rows);
	if (nr_rows)
		saw(SAW_TASK_ROW);
}

const struct pmuctl_ledger *fetch_ledgers(struct monitor *monitor)
{
	struct pmuctl_read request = read_request(PMUCTL_ROWS_TOTAL,
						  monitor->draft.config.nr_events,
						  sizeof(struct pmuctl_ledger));
	const struct pmuctl_ledger *ledgers = reply_to(&request);

	if (!ALLOW(call(monitor, OP_READ_LEDGER, &request), EBUSY))
		return NULL;
	for (uint32_t i = 0; i < request.nr_values; i++)
		check_ledger(&ledgers[i]);
	return ledgers;
}

void read_ledgers(struct monitor *monitor)
{
	struct pmuctl_ledger seen[MOST_EVENTS];
	const struct pmuctl_ledger *ledgers;

	if (!monitor->draft.config.ring_pages)
		return;
	pthread_mutex_lock(&monitor->rings_lock);
	memcpy(seen, monitor->seen, sizeof(seen));
	pthread_mutex_unlock(&monitor->rings_lock);

	if (one_in(2))
		ALLOW(call(monitor, OP_STOP, NULL), 0);
	ledgers = fetch_ledgers(monitor);
	for (uint32_t i = 0; ledgers && i < monitor->draft.config.nr_events; i++)
		check(ledgers[i].nr_written >= seen[i].nr_written,
		      "the rings had %llu samples, and the ledger has %llu", seen[i].nr_written,
		      ledgers[i].nr_written);
}
