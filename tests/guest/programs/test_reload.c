// SPDX-License-Identifier: GPL-2.0-only
/* Loads and unloads the module. The debug kernel is the judge too. */
#include <fcntl.h>
#include <sys/syscall.h>

#include "support.h"

#define NR_ROUNDS rounds_in_this_run(100)

static void expect_a_sample(struct pmuctl_monitor *monitor)
{
	struct pmuctl_ledger ledgers[2];

	/* Until the clock's period has passed a few times. */
	for (int i = 0; i < 1000 && value_of(monitor, 1).count < 10000000; i++)
		spin(100000);
	pmuctl_stop(monitor);
	assert_int_equal(pmuctl_read_ledgers(monitor, ledgers, 2, sizeof(*ledgers)), 1);
	assert_true(ledgers[0].nr_written + ledgers[1].nr_written > 0);
}

static void use(bool sampling)
{
	const struct pmuctl_event counted[] = {
		HARDWARE(CPU_CYCLES), SOFTWARE(PAGE_FAULTS), SOFTWARE(CPU_MIGRATIONS),
	}, sampled[] = {
		HARDWARE(CPU_CYCLES, .period = 1000000), SOFTWARE(CPU_CLOCK, .period = 2000000),
	};
	struct pmuctl_config config = config_for(counted, ARRAY_SIZE(counted));
	struct pmuctl_monitor *monitor;

	if (sampling) {
		config = config_for(sampled, ARRAY_SIZE(sampled));
		config.flags = PMUCTL_CONFIG_SIDEBAND;
		config.ring_pages = 1;
		monitor = watch_self(config, 0);
	} else {
		config.target = PMUCTL_TARGET_CPUS;
		monitor = configure(&config);
		pmuctl_start(monitor);
	}
	spin(100000);
	assert_int_equal(value_of(monitor, 0).state, PMUCTL_STATE_EXACT);
	assert_true(value_of(monitor, 0).count > 0);
	if (sampling)
		expect_a_sample(monitor);
	close_monitor(monitor);
}

static void many_rounds_of_load_use_and_unload(void **state)
{
	int module = open("/pmuctl.ko", O_RDONLY);

	for (int round = 0; round < NR_ROUNDS; round++) {
		use(round % 2);
		assert_return_code(syscall(SYS_delete_module, "pmuctl", 0), errno);
		assert_return_code(syscall(SYS_finit_module, module, "", 0), errno);
	}
	close(module);
}

int main(void)
{
	const struct CMUnitTest tests[] = { TEST(many_rounds_of_load_use_and_unload) };

	return RUN_TESTS(tests);
}
