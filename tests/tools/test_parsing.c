// SPDX-License-Identifier: GPL-2.0-only
/* What users type: events, CPU lists and numbers. */
#include <stdio.h>
#include <string.h>

#include "events/list.h"
#include "measure/options.h"
#include "unit.h"
#include "util/memory.h"
#include "util/text.h"

#define USER	PMUCTL_EVENT_NO_KERNEL
#define KERNEL	(PMUCTL_EVENT_NO_USER | PMUCTL_EVENT_NO_HYPERVISOR)

/* Types and configs are those that "perf stat -vv" shows. */
static void events_have_the_encodings_of_perf(void **state)
{
	static const struct {
		const char *text;
		uint32_t type;
		uint64_t config;
		uint32_t flags;
	} cases[] = {
		{ "cycles", 0, 0 }, { "cpu-cycles:u", 0, 0, USER }, { " CYCLES:k\n", 0, 0, KERNEL },
		{ "instructions:ukh", 0, 1 }, { "branches", 0, 4 }, { "ref-cycles", 0, 9 },
		{ "cpu-clock", 1, 0 }, { "task-clock", 1, 1 }, { "faults", 1, 2 }, { "cs", 1, 3 },
		{ "migrations", 1, 4 }, { "L1-dcache-loads", 3, 0 },
		{ "l1-icache-load-misses", 3, 0x10001 }, { "LLC-stores", 3, 0x102 },
		{ "dTLB-prefetch-misses", 3, 0x10203 }, { "branch-load-misses", 3, 0x10005 },
		{ "r11", 4, 0x11 }, { "r0x1A:u", 4, 0x1a, USER },
		{ "rffffffffffffffff", 4, UINT64_MAX },
		{ "cycles:D", 0, 0, PMUCTL_EVENT_PINNED },
		{ "cycles:eu", 0, 0, PMUCTL_EVENT_EXCLUSIVE | USER },
		{ "L1D", 3, 0 }, { "l2-write-miss", 3, 0x10102 }, { "Data-TLB-misses", 3, 0x10003 },
		{ "l1-i-miss-speculative-load", 3, 0x10201 }, { "cycles:U", 0, 0, USER },
		{ "cycles:uh", 0, 0, USER | PMUCTL_EVENT_HYPERVISOR },
		{ "cycles:kh", 0, 0, PMUCTL_EVENT_NO_USER }, { "cycles:GH", 0, 0 },
		{ "cycles:u:G", 0, 0, USER | PMUCTL_EVENT_NO_HOST },
		{ "cycles:H", 0, 0, PMUCTL_EVENT_NO_GUEST },
		{ "{cycles:D}", 0, 0, PMUCTL_EVENT_PINNED },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct event_list list = {};

		assert_null(event_list_parse(&list, cases[i].text));
		assert_int_equal(list.nr, 1);
		assert_int_equal(list.events->type, cases[i].type);
		assert_int_equal(list.events->config, cases[i].config);
		assert_int_equal(list.events->flags, cases[i].flags);
		event_list_free(&list);
	}
}

static void groups_pass_their_modifiers_on(void **state)
{
	struct event_list list = {};

	assert_null(event_list_parse(&list, "cs, { cycles, r8:k }:u ,branches"));
	assert_int_equal(list.nr, 4);
	assert_int_equal(list.events[1].flags, USER);
	assert_string_equal(list.labels[1].name, "cycles:u");
	assert_int_equal(list.events[2].flags, PMUCTL_EVENT_GROUPED | PMUCTL_EVENT_NO_HYPERVISOR);
	assert_int_equal(list.events[3].flags, 0);

	event_list_default_to_user(&list);
	assert_string_equal(list.labels[0].name, "cs");
	assert_false(list.events[2].flags & USER);
	assert_string_equal(list.labels[3].name, "branches:u");
	assert_int_equal(list.events[3].flags, USER);
	event_list_free(&list);
}

static void a_group_is_pinned_by_its_first_event(void **state)
{
	struct event_list list = {};

	assert_null(event_list_parse(&list, "{cycles,r8:k}:De"));
	event_list_default_to_user(&list);
	assert_int_equal(list.events[0].flags, PMUCTL_EVENT_PINNED | PMUCTL_EVENT_EXCLUSIVE | USER);
	assert_string_equal(list.labels[0].name, "cycles:Deu");
	assert_int_equal(list.events[1].flags, PMUCTL_EVENT_GROUPED | KERNEL);
	event_list_free(&list);
}

/* The cgroups are those that perf stat shows for these options. */
static void cgroups_go_to_the_events_before_them(void **state)
{
	static const char *const cases[][2] = {
		{ "ecs,cs,cs Ga", "a,a,a," }, { "ecs,cs,cs Ga,b", "a,b,," },
		{ "ecs,cs,cs Ga,,b", "a,,b," }, { "ecs,cs Ga,", "a,," }, { "ecs Ga ecs", "a,," },
		{ "ecs Ga ecs,cs Gb,", "a,b,," }, { "ecs,cs Ga Gb", "a,b," }, { "ecs Ga,,", "a," },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		char text[32], *rest = text, *word, got[32] = "", *end = got;
		struct session session = {};

		snprintf(text, sizeof(text), "%s", cases[i][0]);
		while ((word = strsep(&rest, " ")))
			session_add_option(&session, *word, word + 1);
		for (size_t j = 0; j < session.events.nr; j++)
			end += sprintf(end, "%s,", cgroups_name_of(&session.cgroups, j));
		assert_string_equal(got, cases[i][1]);
		words_free(&session.cgroups.assigned);
		event_list_free(&session.events);
	}
}

static void a_turn_may_be_a_fraction_of_a_millisecond(void **state)
{
	static struct session session;

	session_add_option(&session, OPTION_ROTATE, "10");
	assert_int_equal(session.rotation_us, 10000);
	session_add_option(&session, OPTION_ROTATE, "1.001");
	assert_int_equal(session.rotation_us, 1001);
	session_add_option(&session, OPTION_ROTATE, "4294968");
	assert_int_equal(session.rotation_us, UINT32_MAX);
}

static void an_event_may_name_its_pmu(void **state)
{
	static const struct {
		const char *text;
		const char *name;
		uint32_t flags;
	} cases[] = {
		{ "cpu/cycles/", "cpu/cycles/" }, { " cpu / cycles / ", "cpu/cycles/" },
		{ "cpu/cycles/u", "cpu/cycles/u", USER }, { "cpu/cycles/:u", "cpu/cycles/u", USER },
		{ "{cpu/cycles/}:k", "cpu/cycles/k", KERNEL }, { "cpu/cycles/,cs", "cpu/cycles/" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct event_list list = {};

		assert_null(event_list_parse(&list, cases[i].text));
		assert_string_equal(list.labels->pmu, "cpu");
		assert_string_equal(list.labels->name, cases[i].name);
		assert_int_equal(list.events->flags, cases[i].flags);
		event_list_free(&list);
	}
}

static void terms_give_an_event_its_own_period_and_name(void **state)
{
	static const struct {
		const char *text;
		const char *name;
		uint64_t period;
		uint32_t flags;
	} cases[] = {
		{ "cycles/period=100000/u", "cycles/period=100000/u", 100000, USER },
		{ "cpu-clock/freq=999/,cs", "cpu-clock/freq=999/", 999, PMUCTL_EVENT_FREQUENCY },
		{ "cycles/ period = 0x10 /:k", "cycles/period=0x10/k", 16, KERNEL },
		{ "cpu/cycles,period=010/", "cpu/cycles,period=010/", 10 },
		{ "{cpu/name=mine,cycles/,cs}:u", "mine", 0, USER },
		{ "r11/name='a,b/c=d',period=7/", "a,b/c=d", 7 },
		{ "cycles//u", "cycles//u", 0, USER },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct event_list list = {};

		assert_null(event_list_parse(&list, cases[i].text));
		assert_string_equal(list.labels->name, cases[i].name);
		assert_int_equal(list.events->period, cases[i].period);
		assert_int_equal(list.events->flags, cases[i].flags);
		event_list_free(&list);
	}
}

static void bad_cpu_lists_are_refused(void **state)
{
	static const char *const bad[] = {
		"", ",", "1,", ",1", "-1", "1-", "3-2", "1-2-3", "1 2", "a", "0x1", "65536",
		"18446744073709551617",
	};
	struct cpus cpus;

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_false(cpus_parse(&cpus, bad[i]));
}

static void cpu_lists_mean_what_they_say(void **state)
{
	struct cpus cpus = {};

	assert_true(cpus_parse(&cpus, " 9 , 0-2,1, 08,65535\n"));
	assert_int_equal(cpus.bits[0], 0x07);
	assert_int_equal(cpus.bits[1], 0x03);
	assert_int_equal(cpus.bits[8191], 0x80);
}

static void a_printed_cpu_list_reads_back(void **state)
{
	unsigned int seed = SEED;

	for (int round = 0; round < 100; round++) {
		struct cpus cpus = { { 1 } }, again = {};
		char text[1024];
		FILE *file = fmemopen(text, sizeof(text), "w");

		for (int i = 1; i < 16; i++)
			cpus.bits[i] = rand_r(&seed);
		cpus_print(file, &cpus);
		fclose(file);
		assert_true(cpus_parse(&again, text));
		assert_memory_equal(&again, &cpus, sizeof(cpus));
	}
}

static void pids_may_come_from_pidof_or_pgrep(void **state)
{
	static const pid_t pids[] = { 1, 22, 333, 4, 5 };
	static struct target target;

	target_add_option(&target, 'p', "1,22 333\n4\n");
	target_add_option(&target, 'p', "5");
	assert_int_equal(target.processes.nr, ARRAY_SIZE(pids));
	assert_memory_equal(target.processes.pids, pids, sizeof(pids));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(events_have_the_encodings_of_perf),
		cmocka_unit_test(groups_pass_their_modifiers_on),
		cmocka_unit_test(a_group_is_pinned_by_its_first_event),
		cmocka_unit_test(cgroups_go_to_the_events_before_them),
		cmocka_unit_test(a_turn_may_be_a_fraction_of_a_millisecond),
		cmocka_unit_test(an_event_may_name_its_pmu),
		cmocka_unit_test(terms_give_an_event_its_own_period_and_name),
		cmocka_unit_test(bad_cpu_lists_are_refused),
		cmocka_unit_test(cpu_lists_mean_what_they_say),
		cmocka_unit_test(a_printed_cpu_list_reads_back),
		cmocka_unit_test(pids_may_come_from_pidof_or_pgrep),
	};

	return RUN_TESTS(tests);
}
