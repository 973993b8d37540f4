// SPDX-License-Identifier: GPL-2.0-only
/* Intervals and rows by task on several CPUs. Only sums and orders are sure without icount. */
#include <pthread.h>

#include "machine.h"
#include "series.h"

#define SERIES_TEST(name) cmocka_unit_test_teardown(name, close_all)

#define NR_THREADS	6
#define NR_MOVES	40
#define MS		1000000ULL

static const struct pmuctl_event cycles_and_time[] = {
	HARDWARE(CPU_CYCLES), SOFTWARE(TASK_CLOCK), SOFTWARE(CPU_MIGRATIONS)
};

static int nr_cpus;

static int close_all(void **state)
{
	series_close();
	return restore_machine(state);
}

static void *wander(void *unused)
{
	for (int i = 0; i < NR_MOVES; i++) {
		pin_to(i % nr_cpus);
		spin(10000);
	}
	return NULL;
}

/* Calls back while they run. */
static void run_wanderers(void (*meanwhile)(void *), void *data)
{
	pthread_t threads[NR_THREADS];

	for (int i = 0; i < NR_THREADS; i++)
		assert_int_equal(pthread_create(&threads[i], NULL, wander, NULL), 0);
	for (int i = 0; i < NR_THREADS; i++) {
		while (pthread_tryjoin_np(threads[i], NULL)) {
			meanwhile(data);
			usleep(2000);
		}
	}
}

static void drain(void *series)
{
	series_drain(series);
}

static void intervals_of_moving_threads_add_up(void **state)
{
	struct pmuctl_config config = config_for(cycles_and_time, 3);
	struct series *series;

	config.interval_ns = MS / 10;
	config.ring_pages = 4;
	series = series_start(config, PMUCTL_ROWS_BY_CPU);
	run_wanderers(drain, series);
	series_finish(series);
	assert_true(series->nr_intervals > 1);
	for (long cpu = 0; cpu < nr_cpus; cpu++)
		assert_true(series->sums[3 * cpu].count > 0);
}

static void expect_no_row_to_go_back(void *monitor)
{
	static struct pmuctl_value before[1 + NR_THREADS][3];
	struct pmuctl_value rows[1 + NR_THREADS][3];
	int nr_rows = pmuctl_read_values(monitor, PMUCTL_ROWS_BY_TASK, *rows,
					 3 * ARRAY_SIZE(rows), sizeof(**rows));

	assert_int_equal(nr_rows, ARRAY_SIZE(rows));
	for (int i = 0; i < nr_rows; i++) {
		assert_true(rows[i][0].count >= before[i][0].count);
		assert_int_equal(rows[i][0].time_running, rows[i][0].time_enabled);
		before[i][0] = rows[i][0];
	}
}

static void rows_of_moving_threads_add_up(void **state)
{
	struct pmuctl_config config = config_for(cycles_and_time, 3);
	struct pmuctl_value rows[1 + NR_THREADS][3];
	struct pmuctl_monitor *monitor;

	config.flags = PMUCTL_CONFIG_BY_TASK;
	monitor = watch_self(config, PMUCTL_TASK_PROCESS);
	run_wanderers(expect_no_row_to_go_back, monitor);
	pmuctl_stop(monitor);
	pmuctl_read_values(monitor, PMUCTL_ROWS_BY_TASK, *rows, 3 * ARRAY_SIZE(rows),
			   sizeof(**rows));
	for (uint32_t event = 0; event < 3; event++) {
		uint64_t sum = 0;

		for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
			sum += rows[i][event].count;
		assert_int_equal(sum, value_of(monitor, event).count);
	}
	for (size_t i = 1; i < ARRAY_SIZE(rows); i++)
		assert_in_range(rows[i][2].count, NR_MOVES - 1, NR_MOVES + 5);
}

/* Until two whole intervals have passed. Returns the last one's count. */
static uint64_t count_an_interval(struct series *series, uint32_t index)
{
	series_drain(series);
	for (int i = 0; i < 3; i++) {
		while (!series_next(series))
			usleep(2000);
	}
	return series->values[index].count;
}

/* The last CPU starts its package's count, and so is the one that reads it. */
static void intervals_go_on_when_a_cpu_leaves(void **state)
{
	struct pmuctl_event events[] = {
		example_event(load_example("package"), 1), SOFTWARE(CPU_CLOCK)
	};
	struct pmuctl_config config = config_for(events, 2);
	uint32_t last = nr_cpus - 1, package = 2 * (nr_cpus - 2);
	struct series *series;

	config.target = PMUCTL_TARGET_CPUS;
	config.interval_ns = 20 * MS;
	config.ring_pages = 16;
	hurry_hotplug();
	pin_to((int)last);
	series = series_start(config, PMUCTL_ROWS_BY_CPU);
	pin_to(0);
	for (int round = 0; round < 2; round++) {
		assert_true(count_an_interval(series, 2 * last + 1) > 0);
		set_online((int)last, false);
		assert_int_equal(count_an_interval(series, 2 * last + 1), 0);
		assert_true(count_an_interval(series, package) > 0);
		set_online((int)last, true);
	}
	series_finish(series);
}

static void a_close_meets_running_timers(void **state)
{
	struct pmuctl_config config = config_for(cycles_and_time, 2);

	config.target = PMUCTL_TARGET_CPUS;
	config.interval_ns = MS / 2;
	config.ring_pages = 1;
	for (int i = 0; i < 10; i++) {
		struct pmuctl_monitor *monitor = configure(&config);

		assert_int_equal(pmuctl_start(monitor), 0);
		usleep(i * i * 300);
		assert_true(value_of(monitor, 1).count > 0);
		close_monitor(monitor);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SERIES_TEST(intervals_of_moving_threads_add_up),
		SERIES_TEST(rows_of_moving_threads_add_up),
		SERIES_TEST(intervals_go_on_when_a_cpu_leaves),
		SERIES_TEST(a_close_meets_running_timers),
	};

	nr_cpus = (int)sysconf(_SC_NPROCESSORS_ONLN);
	return RUN_TESTS(tests);
}
