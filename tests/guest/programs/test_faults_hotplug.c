// SPDX-License-Identifier: GPL-2.0-only
/* Faults while a CPU comes online. They must not keep it down. */
#include "faults/checks.h"

#define NEWCOMER	1
#define TURNS		20000
#define HOUR_NS		3600000000000

enum { CYCLES, CLOCK, DOMAIN, NR_EVENTS };

/* What is left is one CPU with a PMU, which on a hybrid is not of the newcomer's kind. */
static void leave_one_cpu(void)
{
	for (int cpu = NEWCOMER; cpu < sysconf(_SC_NPROCESSORS_CONF); cpu++)
		set_online(cpu, false);
}

static void work_on_newcomer(void)
{
	pin_to(NEWCOMER);
	spin(TURNS);
	pin_to(0);
}

static void read_newcomer(struct pmuctl_monitor *monitor, struct pmuctl_value values[NR_EVENTS])
{
	uint8_t cpus = 1 << NEWCOMER;

	assert_int_equal(pmuctl_read_cpus(monitor, &cpus, sizeof(cpus), PMUCTL_ROWS_TOTAL, values,
					  NR_EVENTS, sizeof(*values)), 1);
}

/* A total may be exact only if the newcomer is in it. Returns how many are not. */
static int expect_honest_totals(struct pmuctl_monitor *monitor)
{
	struct pmuctl_value there[NR_EVENTS];
	int nr_inexact = 0;

	read_newcomer(monitor, there);
	for (int i = 0; i < NR_EVENTS; i++) {
		uint32_t state = value_of(monitor, i).state;

		if (state == PMUCTL_STATE_EXACT) {
			assert_int_not_equal(there[i].count, 0);
		} else {
			assert_in_range(state, PMUCTL_STATE_SCALED, PMUCTL_STATE_INCOMPLETE);
			nr_inexact++;
		}
	}
	return nr_inexact;
}

static void expect_counts_at_its_return(struct pmuctl_monitor *monitor)
{
	struct pmuctl_value there[NR_EVENTS];

	set_online(NEWCOMER, false);
	set_online(NEWCOMER, true);
	work_on_newcomer();
	read_newcomer(monitor, there);
	for (int i = 0; i < NR_EVENTS; i++)
		assert_int_not_equal(there[i].count, 0);
}

static void come_under_a_monitor(void)
{
	struct pmuctl_monitor *monitor = open_monitor();
	const struct pmuctl_event events[NR_EVENTS] = {
		[CYCLES] = HARDWARE(CPU_CYCLES),
		[CLOCK] = SOFTWARE(CPU_CLOCK, .period = HOUR_NS),
		[DOMAIN] = load_driver_of_cores(monitor),
	};
	struct pmuctl_config config = config_for_cpus(events, NR_EVENTS);

	config.ring_pages = 1;
	assert_int_equal(pmuctl_configure(monitor, &config), 0);
	expect_counts(monitor, NR_EVENTS);

	arm();
	set_online(NEWCOMER, true);
	work_on_newcomer();
	if (disarm()) {
		assert_int_not_equal(expect_honest_totals(monitor), 0);
		expect_counts_at_its_return(monitor);
	} else {
		assert_int_equal(expect_honest_totals(monitor), 0);
	}
	close_monitor(monitor);
	unload("pmuctl_example");
	set_online(NEWCOMER, false);
}

static void a_cpu_that_cannot_be_equipped_is_missed_in_the_values(void **state)
{
	leave_one_cpu();
	walk("a CPU that comes online", ENOMEM, come_under_a_monitor);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		FAULT_TEST(a_cpu_that_cannot_be_equipped_is_missed_in_the_values),
	};

	return RUN_FAULT_TESTS(tests);
}
