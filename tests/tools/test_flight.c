// SPDX-License-Identifier: GPL-2.0-only
/* The flight recorder's memory, fed by a made-up machine that knows the true names. */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "analysis/machine.h"
#include "profile/flight.h"
#include "profile/sampling.h"
#include "unit.h"
#include "util/clock.h"
#include "util/memory.h"

#define NR_RINGS		4
#define NR_TASKS	24
#define NR_PAGES	16
#define PAGE		4096ULL
#define BASE		0x100000ULL
#define FIRST_PID	5000000		/* above any real one */
#define MEMORY		16384
#define SAMPLE_SIZE	(sizeof(struct perf_event_header) + sizeof(struct sample))

struct sample {
	uint64_t id, ip;
	uint32_t pid, tid;
	uint64_t time, cpu;
	uint64_t truth;		/* in the place of its weight */
};

struct bytes {
	char *bytes;
	size_t size;
};

/* Each page has a file's number and a page of that, in 8 bits each; or 0. */
struct task {
	uint32_t pid, tid;
	unsigned int name;
	uint16_t pages[NR_PAGES];
};

static struct flight flight;
static struct bytes rings[NR_RINGS];
static struct task tasks[NR_TASKS];
static uint64_t now;
static uint32_t next_tid;

static void append(void *context, const void *records, size_t size)
{
	struct bytes *to = context;

	to->bytes = check_memory(realloc(to->bytes, to->size + size + 1));
	memcpy(to->bytes + to->size, records, size);
	to->size += size;
}

static void add_to_a_ring(void *context, const void *records, size_t size)
{
	struct bytes *ring = &rings[random() % NR_RINGS];

	append(ring, records, size);
	((struct trailer *)(ring->bytes + ring->size))[-1].time = ++now;
}

static const struct sink any_ring = { add_to_a_ring };

static void empty_rings(bool all)
{
	static int late = -1;

	/* One may have been read just before its records came. */
	late = all || late >= 0 ? -1 : (int)(random() % NR_RINGS);
	for (int cpu = 0; cpu < NR_RINGS; cpu++) {
		if (cpu == late)
			continue;
		flight.sink.add(flight.sink.context, rings[cpu].bytes, rings[cpu].size);
		free(rings[cpu].bytes);
		rings[cpu] = (struct bytes){};
	}
	flight_end_pass(&flight);
}

static void rename_task(struct task *task, uint16_t misc)
{
	struct comm_body body = { task->pid, task->tid };
	char name[16];

	task->name = random() % 10000;
	snprintf(name, sizeof(name), "%u", task->name);
	sink_add_record(&any_ring, PERF_RECORD_COMM, misc, &body, sizeof(body), name, 0);
}

static void tell_map(const struct task *task, uint64_t first, uint64_t nr, const char *path)
{
	struct map2_body body = {
		{ task->pid, task->tid, BASE + first * PAGE, nr * PAGE }, .protection = PROT_EXEC,
	};

	sink_add_record(&any_ring, PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER, &body, sizeof(body),
			path, 0);
}

static void map_a_file(const struct task *task)
{
	unsigned int first = random() % NR_PAGES, nr = 1 + random() % (NR_PAGES - first);
	unsigned int file = 1 + random() % 255;
	char path[16];

	for (struct task *other = tasks; other < tasks + NR_TASKS; other++) {
		for (unsigned int i = 0; other->pid == task->pid && i < nr; i++)
			other->pages[first + i] = file << 8 | i;
	}
	snprintf(path, sizeof(path), "/%u", file);
	tell_map(task, first, nr, path);
}

static void tell_task(uint32_t type, const struct task *task, const struct task *parent)
{
	struct task_body body = { task->pid, parent->pid, task->tid, parent->tid };

	sink_add_record(&any_ring, type, 0, &body, sizeof(body), NULL, 0);
}

/* The child takes the place of a task that exits. */
static void fork_task(const struct task *parent, struct task *child, bool is_thread)
{
	if (child == parent)
		return;
	if (child->tid)
		tell_task(PERF_RECORD_EXIT, child, child);
	*child = *parent;
	child->tid = next_tid++;
	child->pid = is_thread ? parent->pid : child->tid;
	tell_task(PERF_RECORD_FORK, child, parent);
	if (is_thread || random() % 2)
		return;
	memset(child->pages, 0, sizeof(child->pages));
	rename_task(child, PERF_RECORD_MISC_COMM_EXEC);
	map_a_file(child);
}

static void sample_task(const struct task *task)
{
	unsigned int page = random() % NR_PAGES;
	struct perf_event_header header = {
		PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, SAMPLE_SIZE
	};
	struct sample sample = {
		1, BASE + page * PAGE, task->pid, task->tid, ++now, 0,
		(uint64_t)task->name << 16 | task->pages[page],
	};
	struct bytes *ring = &rings[random() % NR_RINGS];

	append(ring, &header, sizeof(header));
	append(ring, &sample, sizeof(sample));
}

static void live(unsigned int steps)
{
	while (steps--) {
		struct task *task = &tasks[random() % NR_TASKS];
		long choice = random() % 16;

		now += 1000000;
		if (choice < 2)
			fork_task(task, &tasks[random() % NR_TASKS], choice);
		else if (choice == 2)
			rename_task(task, 0);
		else if (choice == 3)
			map_a_file(task);
		else
			sample_task(task);
		if (random() % 20 == 0)
			empty_rings(false);
	}
	empty_rings(true);
}

static int start(void **state)
{
	srandom(SEED);
	flight_init(&flight, MEMORY);
	memset(tasks, 0, sizeof(tasks));
	now = clock_read(CLOCK_MONOTONIC);
	next_tid = FIRST_PID;
	tasks->pid = next_tid++;
	tasks->tid = tasks->pid;
	rename_task(tasks, PERF_RECORD_MISC_COMM_EXEC);
	for (int i = 1; i < NR_TASKS; i++)
		fork_task(tasks, &tasks[i], false);
	return 0;
}

static int stop(void **state)
{
	flight_free(&flight);
	return 0;
}

static void check_record(const struct record *record, void *machine)
{
	const struct map *map;
	uint64_t found;

	if (record->header.type != PERF_RECORD_SAMPLE) {
		machine_apply(machine, record);
		return;
	}
	map = machine_find_map(machine, record->pid, record->ip, false);
	found = strtoull(machine_command(machine, record->tid), NULL, 10) << 16;
	if (map)
		found |= strtoull(map->object->origin.path + 1, NULL, 10) << 8 |
			 map_place(map, record->ip) / PAGE;
	assert_int_equal(found, record->weight);
}

static uint64_t check_a_dump(void)
{
	struct recorded_events events = {};
	struct event_list list = {};
	struct perf_event_attr attr;
	struct machine machine;
	struct bytes dump = {};
	uint64_t nr_samples = flight_tell(&flight, &(struct sink){ append, &dump });

	event_list_add(&list, "cycles");
	attr = sampling_attr(&(struct sampling){}, &list, 0);
	records_add_event(&events, &attr, "cycles");
	machine_init(&machine, NULL, &(struct names_options){});
	replay_bytes(&events, dump.bytes, dump.size, check_record, &machine);
	machine_free(&machine);
	records_free_events(&events);
	event_list_free(&list);
	free(dump.bytes);
	return nr_samples;
}

static void every_dump_has_the_true_names(void **state)
{
	for (int i = 0; i < 100; i++) {
		live(500);
		/* Over half of the bytes are samples', and a late ring costs a few. */
		assert_in_range(check_a_dump(), MEMORY / SAMPLE_SIZE / 4, MEMORY / SAMPLE_SIZE);
	}
}

static void endless_forks_take_no_more_memory(void **state)
{
	live(100000);
	assert_true(next_tid > FIRST_PID + 10000);
	/* A thread may keep its exited leader. Side-band waits for a few tenths of a second. */
	assert_in_range(flight.history.nr_tasks, NR_TASKS - 1, 2 * NR_TASKS);
	assert_in_range(flight.nr_waiting, 0, 400);
}

static void tasks_whose_exit_is_never_told_go_too(void **state)
{
	struct task us = { getpid(), getpid() };

	rename_task(&us, 0);
	for (int i = 0; i < 20000; i++) {
		struct task child = { next_tid, next_tid };

		next_tid++;
		now += 10000000;
		tell_task(PERF_RECORD_FORK, &child, &us);
		empty_rings(true);
	}
	assert_in_range(flight.history.nr_tasks, 1, 2000);
	sample_task(&us);
	empty_rings(true);
	assert_int_equal(check_a_dump(), 1);
}

static void endless_anonymous_mappings_leave_files_alone(void **state)
{
	struct bytes dump = {};

	map_a_file(tasks);
	for (uint64_t i = 0; i < 10000; i++) {
		now += 1000000;
		tell_map(tasks, NR_PAGES + i, 1, "//anon");
		empty_rings(true);
	}
	history_tell(&flight.history, &(struct sink){ append, &dump });
	assert_in_range(dump.size, 1, 4200 * (sizeof(struct map2_body) + 48));
	free(dump.bytes);

	for (int i = 0; i < 100; i++)
		sample_task(tasks);
	empty_rings(true);
	assert_int_equal(check_a_dump(), 100);
}

int main(void)
{
	static const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(every_dump_has_the_true_names, start, stop),
		cmocka_unit_test_setup_teardown(endless_forks_take_no_more_memory, start, stop),
		cmocka_unit_test_setup_teardown(tasks_whose_exit_is_never_told_go_too, start, stop),
		cmocka_unit_test_setup_teardown(endless_anonymous_mappings_leave_files_alone, start,
						stop),
	};

	return RUN_TESTS(tests);
}
