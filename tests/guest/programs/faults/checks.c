// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <string.h>

#include "checks.h"

#define TURNS		20000
#define MOST_SPINS	1000

struct pmuctl_config config_for_cpus(const struct pmuctl_event *events, uint32_t nr)
{
	struct pmuctl_config config = config_for(events, nr);

	config.target = PMUCTL_TARGET_CPUS;
	return config;
}

struct text describe_pmus(struct pmuctl_monitor *monitor)
{
	uint64_t cpus;
	struct pmuctl_pmu_info pmu = {
		.size = sizeof(pmu),
		.cpus = (uintptr_t)&cpus,
		.cpus_size = sizeof(cpus),
		.options = PMUCTL_PMU_INFO_BRIEF,
	};
	struct text text = {};
	size_t length = 0;
	int err;

	for (; !(err = pmuctl_get_pmu(monitor, &pmu)); pmu.id++)
		length += snprintf(text.bytes + length, sizeof(text.bytes) - length,
				   "%s cpus=%lx monitors=%u; ", pmu.name, cpus, pmu.nr_monitors);
	assert_int_equal(err, -ENOENT);
	return text;
}

uint32_t id_of_pmu(struct pmuctl_monitor *monitor, const char *name)
{
	struct pmuctl_pmu_info pmu = { .size = sizeof(pmu), .options = PMUCTL_PMU_INFO_BRIEF };

	for (; !pmuctl_get_pmu(monitor, &pmu); pmu.id++) {
		if (!strcmp(pmu.name, name))
			return pmu.id;
	}
	return 0;
}

struct pmuctl_event load_driver_of_cores(struct pmuctl_monitor *monitor)
{
	assert_int_equal(image_load(&faulty_example, "scope=core"), 0);
	return example_event(id_of_pmu(monitor, "example"), 1);
}

struct outcome {
	int error;
	uint32_t reason;
	uint64_t detail;
};

static struct outcome outcome_of_fault(void)
{
	int error = fault_error();

	/* These fail if the driver is being unloaded, and if someone else has the counter. */
	if (failed_in("try_module_get"))
		return (struct outcome){ ENODEV, PMUCTL_REASON_NO_PMU };
	if (failed_in("reserve_"))
		return (struct outcome){ EBUSY, PMUCTL_REASON_PERF_BUSY };
	if (failed_in("filp_open") || failed_in("kernel_write"))
		return (struct outcome){ EBUSY, PMUCTL_REASON_WATCHDOG_BUSY, error };
	if (error == ENOMEM)
		return (struct outcome){ ENOMEM, PMUCTL_REASON_NO_MEMORY };
	if (error == HOOK_ERROR)
		return (struct outcome){ EOPNOTSUPP, PMUCTL_REASON_NO_HOOK };
	return (struct outcome){ EIO, PMUCTL_REASON_CLAIM_FAILED, error };
}

void expect_refusal(int result, const struct pmuctl_refusal *refusal)
{
	struct outcome wanted = outcome_of_fault();

	assert_int_equal(refusal->reason, wanted.reason);
	assert_int_equal(refusal->detail, wanted.detail);
	assert_int_equal(-result, wanted.error);
}

void expect_counts(struct pmuctl_monitor *monitor, uint32_t nr)
{
	assert_int_equal(pmuctl_start(monitor), 0);
	for (uint32_t i = 0; i < nr; i++) {
		for (int nr_spins = 0; !value_of(monitor, i).count; nr_spins++) {
			assert_true(nr_spins < MOST_SPINS);
			spin(TURNS);
		}
		assert_int_equal(value_of(monitor, i).state, PMUCTL_STATE_EXACT);
	}
}

void use_and_close(struct pmuctl_monitor *monitor, const struct pmuctl_config *config)
{
	if (config->target == PMUCTL_TARGET_TASKS)
		attach(monitor, 0, 0);
	expect_counts(monitor, config->nr_events);
	close_monitor(monitor);
}

void configure_with_fault(struct pmuctl_monitor *monitor, struct pmuctl_config config)
{
	struct text stock = take_stock(), pmus = describe_pmus(monitor);
	int result;

	arm();
	result = pmuctl_configure(monitor, &config);
	if (disarm()) {
		expect_refusal(result, &config.refusal);
		assert_string_equal(describe_pmus(monitor).bytes, pmus.bytes);
		await_stock(&stock);
		result = pmuctl_configure(monitor, &config);
	}
	assert_int_equal(result, 0);
	use_and_close(monitor, &config);
}
