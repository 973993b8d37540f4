// SPDX-License-Identifier: GPL-2.0-only
/* Many timers at once, each of them cheap. With icount, a nanosecond is an instruction. */
#include <time.h>

#include "support.h"

#define FLOOD_TEST(name) cmocka_unit_test_teardown(name, calm_down)

#define US		1000ULL
#define MS		1000000ULL
#define NR_CLOCKS	4096
#define NR_MONITORS	16
#define READING_SIZE	(sizeof(struct pmuctl_reading_record) + sizeof(struct pmuctl_value))

static uint64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000 * MS + time.tv_nsec;
}

/* Neither the debts nor the worker that frees the monitors may disturb the next test. */
static int calm_down(void **state)
{
	return close_monitors(state) | usleep(200000);
}

static void an_overdrawn_cpu_takes_no_last_sample_of_each_event(void **state)
{
	static struct pmuctl_ledger ledgers[NR_CLOCKS];
	static struct pmuctl_event clocks[NR_CLOCKS];
	struct pmuctl_config config = config_for(clocks, NR_CLOCKS);
	uint64_t began, elapsed, nr_samples = 0;
	struct pmuctl_monitor *monitor;

	for (size_t i = 0; i < NR_CLOCKS; i++)
		clocks[i] = SOFTWARE(TASK_CLOCK, .period = MS);
	config.ring_pages = 64;
	monitor = configure(&config);
	attach(monitor, 0, 0);
	began = now();
	assert_int_equal(pmuctl_start(monitor), 0);
	spin(2 * MS / TURN);
	assert_int_equal(pmuctl_stop(monitor), 0);
	elapsed = now() - began;

	assert_int_equal(pmuctl_read_ledgers(monitor, ledgers, NR_CLOCKS, sizeof(*ledgers)), 1);
	for (const struct pmuctl_ledger *its = ledgers; its < ledgers + NR_CLOCKS; its++) {
		assert_int_equal(its->written + its->throttled + its->open, its->count);
		nr_samples += its->nr_written;
	}
	/* Each is charged at least 10 us, and the charges may run 10 ms ahead. */
	assert_in_range(nr_samples, 100, 1 + (elapsed + 10 * MS) / (10 * US));
}

/* Each earns a rest of 20 us, and every monitor may have one more that is under way. */
static void expect_rests_between_readings(void (*step)(void))
{
	const struct pmuctl_event clock = SOFTWARE(TASK_CLOCK);
	struct pmuctl_config config = config_for(&clock, 1);
	struct pmuctl_ring *rings[NR_MONITORS];
	uint64_t began = now(), nr_readings = 0;
	const void *records;

	config.interval_ns = 100 * US;
	config.ring_pages = 16;
	pin_to(0);
	for (size_t i = 0; i < NR_MONITORS; i++)
		rings[i] = open_ring(watch_self(config, 0), 0);
	for (uint64_t end = now() + 50 * MS; now() < end;)
		step();
	for (size_t i = 0; i < NR_MONITORS; i++)
		nr_readings += pmuctl_ring_peek(rings[i], &records) / READING_SIZE;
	assert_in_range(nr_readings, 500, (now() - began) / (20 * US) + NR_MONITORS);
}

static void run(void)
{
	spin(MS / TURN);
}

static void the_readings_of_many_monitors_are_spaced_out(void **state)
{
	expect_rests_between_readings(run);
}

static void doze(void)
{
	usleep(100);
}

/* Each reading finds the task asleep, so it is the next switch that sets the timer. */
static void switches_do_not_defeat_the_rest_between_readings(void **state)
{
	expect_rests_between_readings(doze);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		FLOOD_TEST(an_overdrawn_cpu_takes_no_last_sample_of_each_event),
		FLOOD_TEST(the_readings_of_many_monitors_are_spaced_out),
		FLOOD_TEST(switches_do_not_defeat_the_rest_between_readings),
	};

	return RUN_TESTS(tests);
}
