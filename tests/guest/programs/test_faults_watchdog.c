// SPDX-License-Identifier: GPL-2.0-only
/* Faults in a claim that has to park the NMI watchdog. */
#include "faults/checks.h"

#define WATCHDOG "/proc/sys/kernel/nmi_watchdog"

static const struct pmuctl_event cycles = USER_CYCLES;

static void expect_watchdog_to_run(void)
{
	assert_string_equal(read_text(WATCHDOG).bytes, "1\n");
	assert_int_equal(peek("counting"), 1);
}

/* Before it is parked, a reservation is refused anyway, and any CPU can tell by whom. */
static bool may_go_on(void)
{
	return failed_in("reserve_") || failed_in("perf_event");
}

static void park_and_claim(void)
{
	struct pmuctl_config config = config_for_cpus(&cycles, 1);
	struct pmuctl_monitor *monitor = open_monitor();
	struct text stock = take_stock(), pmus = describe_pmus(monitor);
	int result;

	config.flags = PMUCTL_CONFIG_PARK_WATCHDOG;
	arm();
	result = pmuctl_configure(monitor, &config);
	if (disarm() && (result || !may_go_on())) {
		expect_refusal(result, &config.refusal);
		expect_watchdog_to_run();
		assert_string_equal(describe_pmus(monitor).bytes, pmus.bytes);
		await_stock(&stock);
		result = pmuctl_configure(monitor, &config);
	}
	assert_int_equal(result, 0);
	assert_string_equal(read_text(WATCHDOG).bytes, "0\n");
	use_and_close(monitor, &config);
	expect_watchdog_to_run();
}

static void the_watchdog_runs_again_after_a_claim_that_fails(void **state)
{
	write_file(WATCHDOG, "1");
	expect_watchdog_to_run();
	walk("a claim that parks the watchdog", ENOMEM, park_and_claim);
}

static int stop_watchdog(void **state)
{
	close_monitors(state);
	write_file(WATCHDOG, "0");
	return end_test(state);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(the_watchdog_runs_again_after_a_claim_that_fails,
						begin_test, stop_watchdog),
	};

	return RUN_FAULT_TESTS(tests);
}
