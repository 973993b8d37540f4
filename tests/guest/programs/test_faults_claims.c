// SPDX-License-Identifier: GPL-2.0-only
/* Faults while the module loads, and while it takes the hardware. */
#include <fcntl.h>
#include <regex.h>
#include <string.h>
#include <sys/syscall.h>

#include "faults/checks.h"

#define MOST_CPUS	4
#define REGISTERS	"/sys/module/pmu_poke/parameters/registers"

#define SOUNDS_FALLIBLE	"alloc|dup|vmap|regist|reserve|request|create|prepare|insert|" \
			"setup_state|_open$|_probe$|(hashtable|percpu).*_init"
#define IS_INFALLIBLE	"^__asan_|register_syscore|" \
			"^(kmalloc_(caches|size_roundup)|vmalloc_to_page|nonseekable_open)$"

static const struct pmuctl_event cycles = USER_CYCLES;

static struct text pmus_as_loaded;
static bool perf_has_driver;

static bool matches(const char *pattern, const char *name)
{
	regex_t compiled;
	bool found;

	assert_int_equal(regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB), 0);
	found = !regexec(&compiled, name, 0, NULL, 0);
	regfree(&compiled);
	return found;
}

static void every_import_that_can_fail_has_a_stand_in(void **state)
{
	for (size_t i = 0; i < faulty_pmuctl.nr_symbols; i++) {
		const char *name = image_plain_import(&faulty_pmuctl, i);

		if (name && matches(SOUNDS_FALLIBLE, name) && !matches(IS_INFALLIBLE, name))
			assert_string_equal(name, "a function in modules/fault_calls.c");
	}
}

static void expect_no_trace_of_the_module(void)
{
	assert_int_equal(access(PMUCTL_DEVICE, F_OK), -1);
	assert_int_equal(access("/sys/kernel/debug/pmuctl", F_OK), -1);
	assert_int_equal(access("/sys/bus/platform/drivers/pmuctl", F_OK), -1);
	assert_int_equal(access("/sys/module/pmuctl", F_OK), -1);
}

static void load_pmuctl(void)
{
	struct pmuctl_config config = config_for(&cycles, 1);
	struct pmuctl_monitor *monitor;
	int result;

	arm();
	result = image_load(&faulty_pmuctl, "");
	/* It can do without its statistics. */
	if (disarm() && !failed_in("debugfs")) {
		assert_int_equal(-result, ENOMEM);
		expect_no_trace_of_the_module();
		return;
	}
	assert_int_equal(result, 0);
	monitor = open_monitor();
	assert_string_equal(describe_pmus(monitor).bytes, pmus_as_loaded.bytes);
	assert_int_equal(pmuctl_configure(monitor, &config), 0);
	use_and_close(monitor, &config);
	unload("pmuctl");
}

static void a_load_that_fails_leaves_no_trace(void **state)
{
	pmus_as_loaded = describe_pmus(open_monitor());
	close_monitors(state);
	unload("pmuctl");
	walk("load", ENOMEM, load_pmuctl);
}

static void load_driver(void)
{
	int result;

	arm();
	result = image_load(&faulty_example, "");
	assert_int_equal(-result, disarm() ? ENOMEM : 0);
	assert_int_equal(!id_of_pmu(open_monitor(), "example"), !!result);
	close_monitors(NULL);
	unload("pmuctl_example");
}

static void a_driver_that_cannot_register_is_not_listed(void **state)
{
	walk("a driver's registration", ENOMEM, load_driver);
}

static bool perf_counts(void)
{
	struct perf_event_attr attr = { PERF_TYPE_HARDWARE, sizeof(attr), .pinned = 1 };
	int event = (int)syscall(SYS_perf_event_open, &attr, -1, 0, -1, 0);
	uint64_t count = 0;

	if (event < 0)
		return false;
	spin(1000);
	assert_return_code(read(event, &count, sizeof(count)), errno);
	close(event);
	return count;
}

static void read_registers(struct text registers[MOST_CPUS])
{
	for (int cpu = (int)sysconf(_SC_NPROCESSORS_ONLN); cpu--;) {
		assert_true(cpu < MOST_CPUS);
		pin_to(cpu);
		registers[cpu] = read_text(REGISTERS);
		assert_string_not_equal(registers[cpu].bytes, "");
	}
}

static void expect_hardware_as_found(const struct text found[MOST_CPUS])
{
	struct text registers[MOST_CPUS] = {};

	read_registers(registers);
	for (int cpu = 0; cpu < MOST_CPUS; cpu++)
		assert_string_equal(registers[cpu].bytes, found[cpu].bytes);
	assert_int_equal(perf_counts(), perf_has_driver);
}

/* On x86, perf is asked for an event in the hope that it refuses. */
static bool may_go_on(void)
{
#ifdef __x86_64__
	return failed_in("perf_event") && fault_error() != ENOMEM;
#else
	return false;
#endif
}

static void claim(void)
{
	struct pmuctl_config config = config_for_cpus(&cycles, 1);
	struct pmuctl_monitor *monitor = open_monitor();
	struct text stock = take_stock(), found[MOST_CPUS] = {};
	/* They are of two kinds on a hybrid, and the others may have no PMU. */
	uint8_t first_cpus = sysconf(_SC_NPROCESSORS_ONLN) > 1 ? 0x3 : 0x1;
	int result;

	config.cpus = (uintptr_t)&first_cpus;
	config.cpus_size = sizeof(first_cpus);
	read_registers(found);
	arm();
	result = pmuctl_configure(monitor, &config);
	if (disarm() && (result || !may_go_on())) {
		expect_refusal(result, &config.refusal);
		assert_string_equal(describe_pmus(monitor).bytes, pmus_as_loaded.bytes);
		expect_hardware_as_found(found);
		await_stock(&stock);
		result = pmuctl_configure(monitor, &config);
	}
	assert_int_equal(result, 0);
	use_and_close(monitor, &config);
}

static void a_claim_that_fails_gives_the_hardware_back(void **state)
{
	pmus_as_loaded = describe_pmus(open_monitor());
	perf_has_driver = !strstr(read_text("/proc/cmdline").bytes, "initcall_blacklist");
	walk("the first claim", ENOMEM, claim);
	walk("the first claim", CLAIM_ERROR, claim);
}

static void open_and_ask(void)
{
	struct pmuctl_pmu_info pmu = { .size = sizeof(pmu) };
	struct pmuctl_monitor *monitor = NULL;
	int result;

	arm();
	for (result = pmuctl_open(&monitor); !result && !pmu.obstacle.reason; pmu.id++)
		result = pmuctl_get_pmu(monitor, &pmu);
	pmuctl_close(monitor);

	/* Whether perf is in the way can be unknown, while the rest is not. */
	if (disarm() && failed_in("perf_event"))
		assert_int_equal(pmu.obstacle.reason, PMUCTL_REASON_NO_MEMORY);
	else
		assert_int_equal(-result, has_failed() ? ENOMEM : ENOENT);
}

static void read_statistics(void)
{
	int cpus, pmus, error;

	arm();
	cpus = open("/sys/kernel/debug/pmuctl/cpus", O_RDONLY);
	pmus = cpus < 0 ? cpus : open("/sys/kernel/debug/pmuctl/pmus", O_RDONLY);
	error = pmus < 0 ? errno : 0;
	if (cpus >= 0)
		close(cpus);
	if (pmus >= 0)
		close(pmus);
	assert_int_equal(error, disarm() ? ENOMEM : 0);
}

static void an_open_or_a_question_that_fails_says_why(void **state)
{
	walk("open and PMU_INFO", ENOMEM, open_and_ask);
	walk("the statistics", ENOMEM, read_statistics);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_import_that_can_fail_has_a_stand_in),
		FAULT_TEST(a_load_that_fails_leaves_no_trace),
		FAULT_TEST(a_driver_that_cannot_register_is_not_listed),
		FAULT_TEST(a_claim_that_fails_gives_the_hardware_back),
		FAULT_TEST(an_open_or_a_question_that_fails_says_why),
	};

	return RUN_FAULT_TESTS(tests);
}
