// SPDX-License-Identifier: GPL-2.0-only
/* Events by name from the library, and the parts of the ABI that they rest on. */
#include <string.h>

#include <libpmuctl/events.h>

#include "support.h"

#define MODES (PMUCTL_EVENT_NO_USER | PMUCTL_EVENT_NO_KERNEL)

static uint32_t refusal_of(const struct pmuctl_event *events, uint32_t nr)
{
	struct pmuctl_config config = config_for(events, nr);
	struct pmuctl_monitor *monitor = open_monitor();

	config.flags = PMUCTL_CONFIG_CHECK;
	pmuctl_configure(monitor, &config);
	close_monitor(monitor);
	return config.refusal.reason;
}

#define EXPECT_REFUSAL(event, why) assert_int_equal(refusal_of(&(event), 1), PMUCTL_REASON_##why)

static void a_mask_of_counters_only_narrows(void **state)
{
	struct pmuctl_event pair[] = {
		HARDWARE(CPU_CYCLES, .counters = 0x2),
		HARDWARE(CPU_CYCLES, .counters = 0x6, .flags = PMUCTL_EVENT_GROUPED),
	};

	assert_int_equal(refusal_of(pair, 2), PMUCTL_REASON_NONE);
	pair[1].counters = 0x2;
	assert_int_equal(refusal_of(pair, 2), PMUCTL_REASON_LARGE_GROUP);
	EXPECT_REFUSAL(HARDWARE(CPU_CYCLES, .counters = 1ULL << 60), NO_EVENT);
	EXPECT_REFUSAL(SOFTWARE(CPU_CLOCK, .counters = 1), BAD_CONFIG);
}

/* None of the emulated CPUs has a hypervisor's mode, or can run a guest. */
static void modes_that_would_count_nothing_are_refused(void **state)
{
	EXPECT_REFUSAL(HARDWARE(CPU_CYCLES, .flags = PMUCTL_EVENT_NO_GUEST), NONE);
	EXPECT_REFUSAL(HARDWARE(CPU_CYCLES, .flags = PMUCTL_EVENT_NO_HYPERVISOR), NONE);
	EXPECT_REFUSAL(HARDWARE(CPU_CYCLES, .flags = PMUCTL_EVENT_NO_HOST), BAD_MODE);
	EXPECT_REFUSAL(HARDWARE(CPU_CYCLES, .flags = PMUCTL_EVENT_HYPERVISOR), BAD_MODE);
	EXPECT_REFUSAL(HARDWARE(CPU_CYCLES, .flags = MODES | PMUCTL_EVENT_HYPERVISOR), BAD_MODE);
	EXPECT_REFUSAL(SOFTWARE(CPU_CLOCK, .flags = PMUCTL_EVENT_NO_GUEST), BAD_MODE);
}

static int configure_text(struct pmuctl_events **events, struct pmuctl_monitor *monitor,
			  const char *text)
{
	struct pmuctl_config config = { sizeof(config), .target = PMUCTL_TARGET_TASKS };

	assert_int_equal(pmuctl_events_new(events), 0);
	assert_int_equal(pmuctl_events_add(*events, monitor, text), 0);
	return pmuctl_events_configure(*events, monitor, &config);
}

#define TEN_CYCLES "cycles,cycles,cycles,cycles,cycles,cycles,cycles,cycles,cycles,cycles"

static void only_a_weak_group_is_broken_up(void **state)
{
	struct pmuctl_monitor *monitor = open_monitor();
	struct pmuctl_events *events;

	assert_int_equal(configure_text(&events, monitor, "{cs,cs}:W,{" TEN_CYCLES "}"), -ENOSPC);
	assert_non_null(strstr(pmuctl_events_error(events), "cycles: the group needs more"));
	pmuctl_events_free(events);
	assert_int_equal(configure_text(&events, monitor, "cs,{" TEN_CYCLES "}:W"), 0);
	pmuctl_events_free(events);
}

static void without_privilege_events_count_user_mode(void **state)
{
	struct pmuctl_monitor *monitor;
	struct pmuctl_events *events;

	assert_false(chown(PMUCTL_DEVICE, 0, 65534) || setegid(65534) || seteuid(65534));
	monitor = open_monitor();
	assert_false(seteuid(0) || setegid(0) || chown(PMUCTL_DEVICE, 0, 0));

	assert_int_equal(configure_text(&events, monitor, "cycles:k"), -EACCES);
	pmuctl_events_free(events);
	assert_int_equal(configure_text(&events, monitor, "cs,cpu/instructions/"), 0);
	assert_string_equal(pmuctl_events_name(events, 0), "cs");
	assert_string_equal(pmuctl_events_name(events, 1), "cpu/instructions/u");
	pmuctl_events_free(events);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(a_mask_of_counters_only_narrows),
		TEST(modes_that_would_count_nothing_are_refused),
		TEST(only_a_weak_group_is_broken_up),
		TEST(without_privilege_events_count_user_mode),
	};

	return RUN_TESTS(tests);
}
