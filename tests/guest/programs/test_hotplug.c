// SPDX-License-Identifier: GPL-2.0-only
/* Two CPUs that come and go under every kind of monitor. The debug kernel is the judge too. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "machine.h"

#define GUEST_CPUS	2
#define NR_CYCLES	rounds_in_this_run(200)
/* Each has more events than any machine has counters for them. */
#define NR_CORE_EVENTS	11
#define NR_SCOPED_EVENTS 5
#define MOST_EVENTS	NR_CORE_EVENTS
#define PERIOD		4000000
#define READER_PAUSE_US	20000

enum { WHOLE_CPUS, TASK, SCOPED, NR_MONITORS };

static struct pmuctl_monitor *monitors[NR_MONITORS];
static const uint32_t nr_events[] = { NR_CORE_EVENTS, NR_CORE_EVENTS, NR_SCOPED_EVENTS };
static struct pmuctl_ring *rings[GUEST_CPUS];

/* What one thread has last read. */
struct view {
	struct pmuctl_value values[NR_MONITORS][GUEST_CPUS * MOST_EVENTS];
	char fault[160];
};

static struct {
	pthread_t thread;
	atomic_bool runs;
	unsigned int nr_reads;
	struct view view;
} reader;

static const char *find_fault(const struct pmuctl_value *old, const struct pmuctl_value *new)
{
	if (has_gone_back(old, new))
		return "the count went back";
	if (new->time_enabled < old->time_enabled || new->time_running < old->time_running)
		return "a time went back";
	if (new->time_running > new->time_enabled)
		return "it ran for longer than it was enabled";
	if (new->state == PMUCTL_STATE_SPOILED)
		return has_leapt(new) ? NULL : "it was spoiled";
	if (has_leapt(new))
		return "its leap went unnoticed";
	if (new->state == PMUCTL_STATE_EVICTED)
		return "it was evicted";
	return NULL;
}

/* Only the main thread may assert, so a fault is left in the view. */
static void refresh(struct view *view)
{
	for (int which = 0; which < NR_MONITORS && !*view->fault; which++) {
		struct pmuctl_value values[GUEST_CPUS * MOST_EVENTS];
		int nr_rows = pmuctl_read_values(monitors[which], PMUCTL_ROWS_BY_CPU, values,
						 ARRAY_SIZE(values), sizeof(*values));

		for (uint32_t i = 0; i < GUEST_CPUS * nr_events[which]; i++) {
			const char *fault = nr_rows != GUEST_CPUS ? "its row is missing" :
					    find_fault(&view->values[which][i], &values[i]);

			if (fault) {
				snprintf(view->fault, sizeof(view->fault),
					 "monitor %d, value %u (%llu in %llu ns): %s", which, i,
					 values[i].count, values[i].time_running, fault);
				return;
			}
			view->values[which][i] = values[i];
		}
	}
}

static void *read_meanwhile(void *unused)
{
	for (; reader.runs; reader.nr_reads++) {
		refresh(&reader.view);
		usleep(READER_PAUSE_US);
	}
	return NULL;
}

static void stop_reader(void)
{
	if (atomic_exchange(&reader.runs, false))
		pthread_join(reader.thread, NULL);
}

static int stop_reader_and_restore(void **state)
{
	stop_reader();
	return restore_machine(state);
}

static void check(struct view *view)
{
	refresh(view);
	assert_string_equal(view->fault, "");
}

/* The first event is pinned, so that it can be relied on to count. */
static struct pmuctl_monitor *start_cycles(enum pmuctl_target target, uint64_t period)
{
	struct pmuctl_event events[NR_CORE_EVENTS] = {
		HARDWARE(CPU_CYCLES, .period = period, .flags = PMUCTL_EVENT_PINNED)
	};
	struct pmuctl_config config = config_for(events, ARRAY_SIZE(events));
	struct pmuctl_monitor *monitor;

	for (size_t i = 1; i < ARRAY_SIZE(events); i++)
		events[i] = HARDWARE(CPU_CYCLES);
	config.ring_pages = period ? 1 : 0;
	if (target == PMUCTL_TARGET_TASKS)
		return watch_self(config, PMUCTL_TASK_PROCESS);
	config.target = target;
	monitor = configure(&config);
	assert_int_equal(pmuctl_start(monitor), 0);
	return monitor;
}

static void start_monitors(const char *scope)
{
	struct pmuctl_event events[NR_SCOPED_EVENTS] = {};
	struct pmuctl_config config = config_for(events, ARRAY_SIZE(events));
	uint32_t pmu = load_example(scope);

	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		events[i] = example_event(pmu, 1);
	events[0].flags = PMUCTL_EVENT_PINNED;
	config.target = PMUCTL_TARGET_CPUS;
	monitors[SCOPED] = configure(&config);
	assert_int_equal(pmuctl_start(monitors[SCOPED]), 0);

	monitors[TASK] = start_cycles(PMUCTL_TARGET_TASKS, 0);
	monitors[WHOLE_CPUS] = start_cycles(PMUCTL_TARGET_CPUS, PERIOD);
	for (int cpu = 0; cpu < GUEST_CPUS; cpu++)
		rings[cpu] = open_ring(monitors[WHOLE_CPUS], cpu);
}

/* Empties the ring. */
static bool take_samples(struct pmuctl_ring *ring)
{
	const void *records;
	size_t size = pmuctl_ring_peek(ring, &records);
	bool found = false;

	for (size_t at = 0; at < size;) {
		const struct perf_event_header *header = (const void *)((const char *)records + at);

		found |= header->type == PERF_RECORD_SAMPLE;
		at += header->size;
	}
	pmuctl_ring_consume(ring, size);
	return found;
}

static void run_until_sampled(int cpu)
{
	pin_to(cpu);
	take_samples(rings[cpu]);
	for (int i = 0; !take_samples(rings[cpu]); i++) {
		assert_true(i < 10000);
		spin(PERIOD / TURN / 8);
	}
}

static uint64_t pinned_count(const struct view *view, int which, int cpu)
{
	return view->values[which][(size_t)cpu * nr_events[which]].count;
}

static uint64_t scoped_count(const struct view *view)
{
	return pinned_count(view, SCOPED, 0) + pinned_count(view, SCOPED, 1);
}

/* The caller is on the CPU as it goes, and is pushed off. */
static void cycle(struct view *view, int cpu)
{
	struct view offline;

	pin_to(cpu);
	set_online(cpu, false);
	check(view);
	offline = *view;
	check(view);
	for (int which = WHOLE_CPUS; which <= TASK; which++)
		assert_int_equal(pinned_count(view, which, cpu),
				 pinned_count(&offline, which, cpu));
	assert_true(scoped_count(view) > scoped_count(&offline));

	set_online(cpu, true);
	run_until_sampled(cpu);
	check(view);
	for (int which = WHOLE_CPUS; which <= TASK; which++)
		assert_int_not_equal(pinned_count(view, which, cpu),
				     pinned_count(&offline, which, cpu));
}

static void cycle_under_monitors(const char *scope, int nr_cycles)
{
	struct view view = {};

	hurry_hotplug();
	start_monitors(scope);
	reader = (typeof(reader)){ .runs = true };
	assert_int_equal(pthread_create(&reader.thread, NULL, read_meanwhile, NULL), 0);
	for (int i = 0; i < nr_cycles; i++)
		cycle(&view, i % 2 && can_go_offline(0) ? 0 : 1);
	stop_reader();
	assert_string_equal(reader.view.fault, "");
	assert_true(reader.nr_reads > 1);

	/* On each CPU the pinned event has always run, and the others have had turns. */
	for (int i = 0; i < GUEST_CPUS * NR_CORE_EVENTS; i++) {
		const struct pmuctl_value *value = &view.values[WHOLE_CPUS][i];

		assert_true(value->time_running > 0);
		assert_int_equal(value->time_running < value->time_enabled, i % NR_CORE_EVENTS > 0);
	}
}

static void no_count_goes_back_in_many_cycles(void **state)
{
	time_t began = time(NULL);

	cycle_under_monitors("package", NR_CYCLES);
	printf("# %d cycles in %ld s, beside %u reads\n", NR_CYCLES, time(NULL) - began,
	       reader.nr_reads);
}

static void no_count_goes_back_as_whole_domains_come_and_go(void **state)
{
	cycle_under_monitors("core", 10);
}

static void a_cpu_joins_late_and_leaves_its_counts(void **state)
{
	struct view view = {};

	pin_to(0);
	set_online(1, false);
	start_monitors("core");
	check(&view);
	for (int which = 0; which < NR_MONITORS; which++)
		assert_int_equal(pinned_count(&view, which, 1), 0);

	set_online(1, true);
	run_until_sampled(1);
	pin_to(0);
	set_online(1, false);
	check(&view);
	for (int which = 0; which < NR_MONITORS; which++) {
		uint64_t counted = pinned_count(&view, which, 1);

		assert_true(counted >= (which == WHOLE_CPUS ? PERIOD : 1));
		assert_true(value_of(monitors[which], 0).count >=
			    counted + pinned_count(&view, which, 0));
	}
}

/* The threads that the boot has made have low pids. */
static pid_t find_thread(const char *line)
{
	for (pid_t pid = 2; pid < 200; pid++) {
		char path[32], name[64];
		FILE *file;

		snprintf(path, sizeof(path), "/proc/%d/comm", pid);
		file = fopen(path, "r");
		if (!file)
			continue;
		assert_non_null(fgets(name, sizeof(name), file));
		fclose(file);
		if (!strcmp(name, line))
			return pid;
	}
	return -1;
}

static struct pmuctl_monitor *follow_stopper(struct pmuctl_event event)
{
	struct pmuctl_config config = config_for(&event, 1);
	struct pmuctl_monitor *monitor;

	config.ring_pages = event.period ? 1 : 0;
	monitor = configure(&config);
	attach(monitor, find_thread("migration/1\n"), 0);
	assert_int_equal(pmuctl_start(monitor), 0);
	return monitor;
}

/* No tracepoint tells of its last switch. */
static void the_thread_that_stops_a_cpu_leaves_nothing_there(void **state)
{
	struct pmuctl_monitor *kept = follow_stopper(SOFTWARE(TASK_CLOCK));
	struct pmuctl_monitor *closed = follow_stopper(SOFTWARE(CPU_CLOCK, .period = PERIOD));

	/* To move its caller, it must run. */
	pin_to(1);
	pin_to(0);
	assert_int_equal(value_of(kept, 0).state, PMUCTL_STATE_EXACT);

	set_online(1, false);
	close_monitor(closed);
	usleep(200000); /* until that has been freed */
	set_online(1, true);
	assert_int_equal(value_of(kept, 0).state, PMUCTL_STATE_INCOMPLETE);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		MACHINE_TEST(the_thread_that_stops_a_cpu_leaves_nothing_there),
		MACHINE_TEST(a_cpu_joins_late_and_leaves_its_counts),
		cmocka_unit_test_teardown(no_count_goes_back_as_whole_domains_come_and_go,
					  stop_reader_and_restore),
		cmocka_unit_test_teardown(no_count_goes_back_in_many_cycles,
					  stop_reader_and_restore),
	};

	return RUN_TESTS(tests);
}
