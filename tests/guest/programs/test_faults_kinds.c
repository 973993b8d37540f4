// SPDX-License-Identifier: GPL-2.0-only
/* Faults while the first CPU of another kind comes online, and its PMU is registered. */
#include "faults/checks.h"

#define NEWCOMER	3
#define TURNS		20000

static uint32_t next_id(struct pmuctl_monitor *monitor)
{
	struct pmuctl_pmu_info pmu = { .size = sizeof(pmu), .options = PMUCTL_PMU_INFO_BRIEF };

	while (!pmuctl_get_pmu(monitor, &pmu))
		pmu.id++;
	return pmu.id;
}

/* A worker registers it. Unlike PMU_INFO, this question cannot take the fault for itself. */
static void await_pmu_or_fault(struct pmuctl_monitor *monitor, uint32_t id)
{
	struct pmuctl_event_info event = { .size = sizeof(event), .pmu = id };

	for (int i = 0; pmuctl_get_event(monitor, &event) && !has_failed(); i++) {
		assert_true(i < 1000);
		usleep(20000);
	}
}

static uint32_t state_after_work_on_both(struct pmuctl_monitor *monitor)
{
	const struct pmuctl_event cycles = USER_CYCLES;
	struct pmuctl_config config = config_for(&cycles, 1);

	assert_int_equal(pmuctl_configure(monitor, &config), 0);
	attach(monitor, 0, 0);
	expect_counts(monitor, 1);
	pin_to(NEWCOMER);
	spin(TURNS);
	pin_to(0);
	return value_of(monitor, 0).state;
}

static void meet_another_kind(void)
{
	struct pmuctl_monitor *monitor;
	uint32_t id, wanted;

	assert_int_equal(image_load(&faulty_pmuctl, ""), 0);
	monitor = open_monitor();
	id = next_id(monitor);

	arm();
	set_online(NEWCOMER, true);
	await_pmu_or_fault(monitor, id);
	wanted = disarm() ? PMUCTL_STATE_INCOMPLETE : PMUCTL_STATE_EXACT;
	assert_int_equal(state_after_work_on_both(monitor), wanted);

	close_monitor(monitor);
	unload("pmuctl");
	set_online(NEWCOMER, false);
}

static void time_on_a_kind_that_got_no_pmu_makes_values_incomplete(void **state)
{
	unload("pmuctl");
	for (int cpu = 1; cpu <= NEWCOMER; cpu++)
		set_online(cpu, false);
	walk("a new kind of core", ENOMEM, meet_another_kind);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		FAULT_TEST(time_on_a_kind_that_got_no_pmu_makes_values_incomplete),
	};

	return RUN_FAULT_TESTS(tests);
}
