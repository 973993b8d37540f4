// SPDX-License-Identifier: GPL-2.0-only
/* Direct reads on several CPUs. Without icount, arm64 has only cycles. */
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <sys/wait.h>

#include "direct.h"
#include "self.h"

#define NR_READS	1000000
#define NR_MOVES	100
#define NR_TURNS	20
#define NR_EVENTS	14	/* more than any of the machines has counters */

static unsigned int nr_moves;
static bool done;

/* It moves itself too, and so preempts its victim. */
static void *move_about(void *victim)
{
	long nr_cpus = sysconf(_SC_NPROCESSORS_ONLN);

	for (unsigned int i = 0; !__atomic_load_n(&done, __ATOMIC_RELAXED); i++) {
		cpu_set_t cpus;

		CPU_ZERO(&cpus);
		CPU_SET(i % nr_cpus, &cpus);
		if (i % 3 == 0)
			sched_setaffinity(0, sizeof(cpus), &cpus);
		if (!sched_setaffinity(*(pid_t *)victim, sizeof(cpus), &cpus))
			__atomic_add_fetch(&nr_moves, 1, __ATOMIC_RELAXED);
		usleep(2000);
	}
	return NULL;
}

static int stop_moving(void **state)
{
	__atomic_store_n(&done, true, __ATOMIC_RELAXED);
	return close_monitors(state);
}

static void expect_no_step_back(struct pmuctl_monitor *monitor, struct pmuctl_value *last)
{
	struct pmuctl_value values[NR_EVENTS];

	assert_int_equal(pmuctl_read_self(monitor, values, NR_EVENTS, sizeof(*values)), 1);
	for (int i = 0; i < NR_EVENTS; i++) {
		assert_true(values[i].count >= last[i].count);
		assert_true(values[i].time_running >= last[i].time_running);
		last[i] = values[i];
	}
}

static void a_million_reads_never_go_back(void **state)
{
	struct pmuctl_event events[NR_EVENTS] = {};
	struct pmuctl_config config = config_for(events, NR_EVENTS);
	struct pmuctl_value last[NR_EVENTS] = {};
	unsigned int nr_reads = 0, nr_turns = 0;
	struct pmuctl_monitor *monitor;
	bool was_running = false;
	pid_t self = gettid();
	pthread_t mover;

	for (int i = 0; i < NR_EVENTS; i++)
		events[i] = HARDWARE(CPU_CYCLES, .flags = PMUCTL_EVENT_NO_KERNEL);
	config.rotation_us = 2000;
	monitor = count_self(config);
	assert_int_equal(pthread_create(&mover, NULL, move_about, &self), 0);

	while (nr_reads < NR_READS || nr_turns < NR_TURNS ||
	       __atomic_load_n(&nr_moves, __ATOMIC_RELAXED) < NR_MOVES) {
		uint64_t counts[NR_EVENTS];

		assert_true(pmuctl_read_counts(monitor, counts, NR_EVENTS) > 0);
		nr_turns += !was_running && counts[0] > last[0].count;
		was_running = counts[0] > last[0].count;
		for (int i = 0; i < NR_EVENTS; i++) {
			if (counts[i] < last[i].count)
				assert_in_range(counts[i], last[i].count, UINT64_MAX);
			last[i].count = counts[i];
		}
		if (++nr_reads % 1000 == 0)
			expect_no_step_back(monitor, last);
	}
	__atomic_store_n(&done, true, __ATOMIC_RELAXED);
	pthread_join(mover, NULL);
	printf("# %u reads of %d events, with %u moves and %u turns\n", nr_reads, NR_EVENTS,
	       nr_moves, nr_turns);

	pmuctl_stop(monitor);
	expect_no_step_back(monitor, last);
	for (uint32_t i = 0; i < NR_EVENTS; i++) {
		assert_int_equal(last[i].count, value_of(monitor, i).count);
		assert_int_equal(last[i].state, PMUCTL_STATE_SCALED);
	}
}

/* With another file in the device's place, a read that fell back would fail. */
static void reads_are_direct_on_every_cpu(void **state)
{
	struct pmuctl_monitor *monitor = count_self(config_for(&HARDWARE(CPU_CYCLES), 1));
	int other = open("/dev/null", O_RDONLY);
	uint64_t count, last = 0;

	assert_return_code(dup2(other, pmuctl_fd(monitor)), errno);
	close(other);
	for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_ONLN); cpu++) {
		pin_to(cpu);
		spin(1000);
		assert_int_equal(pmuctl_read_counts(monitor, &count, 1), PMUCTL_STATE_EXACT);
		assert_true(count > last);
		last = count;
	}
}

static void *grant_and_revoke(void *nr_failures)
{
	struct pmuctl_config config = config_for(&HARDWARE(CPU_CYCLES), 1);

	for (int i = 0; i < 20; i++) {
		struct pmuctl_monitor *monitor = NULL;
		struct pmuctl_refusal refusal;

		if (pmuctl_open(&monitor) || pmuctl_configure(monitor, &config) ||
		    pmuctl_attach_self(monitor, &refusal) || refusal.reason)
			++*(int *)nr_failures;
		pmuctl_close(monitor);
	}
	return NULL;
}

static void exit_with_success(int number)
{
	_exit(0);
}

static void children_born_during_grants_cannot_read(void **state)
{
	int nr_failures = 0, nr_readers = 0, status;
	pthread_t thread;

	watch_self(config_for(&HARDWARE(CPU_CYCLES), 1), 0);
	assert_int_equal(pthread_create(&thread, NULL, grant_and_revoke, &nr_failures), 0);
	do {
		pid_t child = fork();

		if (!child) {
			signal(SIGSEGV, exit_with_success);
			signal(SIGILL, exit_with_success);
			read_counter(0);
			_exit(1);
		}
		waitpid(child, &status, 0);
		nr_readers += status != 0;
	} while (pthread_tryjoin_np(thread, NULL));
	assert_int_equal(nr_readers, 0);
	assert_int_equal(nr_failures, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(children_born_during_grants_cannot_read),
		cmocka_unit_test_teardown(a_million_reads_never_go_back, stop_moving),
		TEST(reads_are_direct_on_every_cpu),
	};

	return RUN_TESTS(tests);
}
