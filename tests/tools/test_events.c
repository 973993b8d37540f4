// SPDX-License-Identifier: GPL-2.0-only
/* Terms, PMUs' names and mistakes, on made-up machines. */
#include <stdio.h>
#include <string.h>

#include <libpmuctl/events.h>

#include "events/failure.h"
#include "events/generic.h"
#include "machines.h"
#include "unit.h"

#define PICK(seed, array) (array)[rand_r(seed) % PMUCTL_NR(array)]

static int read_on(enum machine machine, const char *text, struct pmuctl_specs *list)
{
	struct pmuctl_catalog catalog = { machines[machine] };

	return read_events(&catalog, text, list);
}

static void terms_fill_the_fields_of_their_pmu(void **state)
{
	static const struct {
		enum machine machine;
		const char *text;
		uint32_t pmu, type;
		uint64_t config, config1;
	} cases[] = {
		{ INTEL, "cpu/event=0x3c/", 2, 4, 0x3c }, { INTEL, "CPU/Event=60/", 2, 4, 0x3c },
		{ INTEL, "cpu/ event=0x0e, umask=1, cmask=2, inv, edge=1 /", 2, 4, 0x284010e },
		{ INTEL, "cpu/event=0xb7,umask=1,offcore_rsp=0x10001/", 2, 4, 0x1b7, 0x10001 },
		{ INTEL, "cpu/umask=0x201/", 2, 4, 0x20000000100 },
		{ INTEL, "cpu/cmask=1,config=0xff0000c0,config1=7/", 2, 4, 0x10000c0, 7 },
		{ INTEL, "cpu/r1a8,cmask=1/", 2, 4, 0x10001a8 },
		{ INTEL, "cpu/inv,cycles,cmask=1/", 2, 4, 0x180003c },
		{ INTEL, "cycles/cmask=1/", 0, 4, 0x100003c }, { INTEL, "cpu/cycles/", 2, 0, 0 },
		{ INTEL, "software/config=3/", 1, 1, 3 }, { INTEL, "energy-pkg", 3, 4, 2 },
		{ HYBRID, "cpu_atom/event=0xc0/", 3, 4, 0xc0 },
		{ HYBRID, "rc0/inv/", 0, 4, 0x8000c0 },
		{ AMD, "cpu/event=0x1a0,umask=0x60/", 2, 4, 0x1000060a0 },
		{ ARM, "armv8_pmuv3/event=0x4004/", 2, 4, 0x4004 },
		{ ARM, "armv8_pmuv3_0/inst_retired/", 2, 4, 8 }, { ARM, "INST_RETIRED", 0, 4, 8 },
		{ CLUSTERS, "armv8_pmuv3/inst_retired/", 0, 4, 8 },
		{ CLUSTERS, "armv8_cortex_a57/event=8/", 3, 4, 8 },
	};

	for (size_t i = 0; i < PMUCTL_NR(cases); i++) {
		struct pmuctl_specs list = {};

		if (read_on(cases[i].machine, cases[i].text, &list))
			assert_string_equal(pmuctl_failure(), "");
		assert_int_equal(list.specs->event.pmu, cases[i].pmu);
		assert_int_equal(list.specs->event.type, cases[i].type);
		assert_int_equal(list.specs->event.config, cases[i].config);
		assert_int_equal(list.specs->event.config1, cases[i].config1);
		pmuctl_specs_truncate(&list, 0);
	}
}

static void an_event_has_its_unit_however_it_is_written(void **state)
{
	struct pmuctl_specs list = {};

	assert_int_equal(read_on(INTEL, "power/energy-pkg/,energy-pkg,power/event=2/", &list), 0);
	for (size_t i = 0; i < 3; i++) {
		assert_string_equal(list.specs[i].unit, "Joules");
		assert_true(list.specs[i].scale == 1.0 / 16384 && list.specs[i].is_shared);
	}
	pmuctl_specs_truncate(&list, 0);
}

static void mistakes_in_events_are_named(void **state)
{
	static const char *const cases[][2] = {
		{ "", "missing" }, { "cycles,", "missing (column 8: cycles,>><<)" },
		{ "{}", "missing" }, { "{{cycles}}", "missing" }, { ":u", "missing" },
		{ "cycle", "unknown event 'cycle'; did you mean 'cycles'?" },
		{ "cs,intsructions:u,r1",
		  "(column 4: cs,>>intsructions<<:u,r1); did you mean 'instructions'?" },
		{ "stalled-cycles", "'stalled-cycles-frontend' or 'stalled-cycles-backend'?" },
		{ "r1g", "'r1g'" }, { "r10000000000000000", "unknown" },
		{ "LLC-loads-x", "unknown" },
		{ "cycles:", "':'" }, { "cycles:x", "(column 8: cycles:>>x<<); use u, k" },
		{ "{cycles", "not closed" }, { "cycles}", "'}'" }, { "cycles cs", "commas" },
		{ "cpu/cycles", "not closed" }, { "cpu//", "PMU/EVENT/" },
		{ "/cycles/", "missing" },
		{ "cycles/period=0/", "above 0" }, { "cycles/period/", "above 0" },
		{ "cycles/period=-1/", "above 0" }, { "cycles/freq=1k/", ">>freq=1k<<" },
		{ "cycles/period=18446744073709551616/", "above 0" },
		{ "cycles/period=1,freq=2/", "only one" }, { "cycles/name=/", "one name" },
		{ "cpu/period=1/", "PMU/EVENT/" }, { "cycles/u/", "no term 'u'" },
		{ "cpu/cycles,branches/", "'branches'" },
		{ "cycles/period=1,/", "term is missing" },
		{ "{cycles:D,cs}", "cycles:D: only a whole group" }, { "cycles:W", "only a group" },
		{ "cpu/event=0x100/",
		  "too wide for event (column 5: cpu/>>event=0x100<</); give at most 0xff" },
		{ "cpu/event=1,inv=2/", "at most 0x1" }, { "cpu/event=1,event=2/", "twice" },
		{ "cpu/event=3c/", "0x3c" }, { "cpu/evnet=1/", "did you mean 'event'?" },
		{ "cpu/event=1,egde/", "did you mean 'edge'?" },
		{ "cpv/event=1/", "did you mean 'cpu'?" },
		{ "powre/energy-pkg/", "did you mean 'power'?" },
		{ "power/energy-pgk/", "did you mean 'energy-pkg'?" },
		{ "LLC-loads/inv/", "no raw code" }, { "cs/cmask=1/", "no term 'cmask'" },
	};

	for (size_t i = 0; i < PMUCTL_NR(cases); i++) {
		struct pmuctl_specs list = {};

		assert_true(read_on(INTEL, cases[i][0], &list) < 0);
		if (!strstr(pmuctl_failure(), cases[i][1]))
			assert_string_equal(pmuctl_failure(), cases[i][1]);
		assert_non_null(strstr(pmuctl_failure(), "; "));
	}
}

static void what_only_perf_can_do_says_so(void **state)
{
	static const char *const cases[][2] = {
		{ "cycles:pp", "precise sampling" }, { "cpu/event=0xc0/uP", "precise sampling" },
		{ "a.b:ppp", "precise sampling" }, { "cycles/branch_type=any/", "branch records" },
		{ "cpu/event=0xcd,ldlat=3/", "precise sampling" },
		{ "mem-loads", "precise sampling" }, { "cpu/event=0x3c,in_tx/", "transactions" },
		{ "uncore_imc_0/cas_count_read/", "uncore" }, { "amd_l3/event=4/", "uncore" },
		{ "UNC_M_CAS_COUNT.RD", "uncore" }, { "sched:sched_switch", "tracepoints" },
		{ "cycles:I", "idle" }, { "{cycles,cs}:S", "each sample" },
		{ "intel_pt//u", "tracing" },
	};

	for (size_t i = 0; i < PMUCTL_NR(cases); i++) {
		struct pmuctl_specs list = {};

		assert_int_equal(read_on(INTEL, cases[i][0], &list), -EOPNOTSUPP);
		assert_non_null(strstr(pmuctl_failure(), cases[i][1]));
		assert_non_null(strstr(pmuctl_failure(), "; use perf"));
	}
}

/* Each letter gets a case, and each comma some blanks, at random. */
static void garble(char *to, const char *from, unsigned int *seed)
{
	static const char *const blanks[] = { "", " ", "\t", " \r\n" };

	for (; *from; from++) {
		bool is_raised = *from >= 'a' && *from <= 'z' && rand_r(seed) % 2;

		*to++ = (char)(is_raised ? *from - 'a' + 'A' : *from);
		if (*from == ',')
			to = stpcpy(to, PICK(seed, blanks));
	}
	*to = '\0';
}

static void fields_land_on_their_bits_in_any_case_and_spacing(void **state)
{
	unsigned int seed = SEED;

	for (int round = 0; round < 2000; round++) {
		uint64_t event = rand_r(&seed) % 0x1100, umask = rand_r(&seed) % 0x110;
		uint64_t cmask = rand_r(&seed) % 0x110, inv = rand_r(&seed) % 2;
		bool fits = event <= 0xfff && umask <= 0xff && cmask <= 0xff;
		struct pmuctl_specs list = {};
		char clean[128], typed[256];

		snprintf(clean, sizeof(clean), "{cs,cpu/umask=%u,event=%#x,cmask=%#x,inv=%u/k}:u",
			 (int)umask, (int)event, (int)cmask, (int)inv);
		garble(typed, clean, &seed);
		assert_int_equal(read_on(AMD, typed, &list), fits ? 0 : -ERANGE);
		if (!fits)
			continue;
		assert_int_equal(list.specs[1].event.config, (event & 0xff) | event >> 8 << 32 |
				 umask << 8 | inv << 23 | cmask << 24);
		assert_int_equal(list.specs[1].event.flags,
				 PMUCTL_EVENT_GROUPED | PMUCTL_EVENT_NO_HYPERVISOR);
		pmuctl_specs_truncate(&list, 0);
	}
}

static void a_shown_name_reads_back_as_the_same_event(void **state)
{
	static const char *const events[] = {
		"cycles", "r1a8", "dTLB-load-misses", "cpu/event=1, inv/", "cycles/freq=9/", "cs",
	};
	static const char *const modifiers[] = { "", ":u", ":k", ":uh", ":G", ":kH", ":u:k" };
	static const char *const of_groups[] = { "", ":u", ":W", ":Wk", ":H" };
	unsigned int seed = SEED;

	for (int round = 0; round < 1000; round++) {
		struct pmuctl_specs list = {};
		char text[128];

		snprintf(text, sizeof(text), "{%s%s}%s", PICK(&seed, events),
			 PICK(&seed, modifiers), PICK(&seed, of_groups));
		assert_int_equal(read_on(INTEL, text, &list), 0);
		assert_int_equal(read_on(INTEL, list.specs->name, &list), 0);
		assert_memory_equal(&list.specs[0].event, &list.specs[1].event,
				    sizeof(struct pmuctl_event));
		pmuctl_specs_truncate(&list, 0);
	}
}

static void a_slip_of_one_letter_finds_the_name(void **state)
{
	struct pmuctl_generic generic;
	unsigned int seed = SEED;

	for (unsigned int i = 0; pmuctl_generic_at(i, &generic); i++) {
		struct pmuctl_specs list = {};
		char typed[sizeof(generic.name)], quoted[sizeof(typed) + 2];

		memcpy(typed, generic.name, sizeof(typed));
		typed[rand_r(&seed) % strlen(typed)] = 'z';
		snprintf(quoted, sizeof(quoted), "'%s'", generic.name);
		assert_int_equal(read_on(INTEL, typed, &list), -ENOENT);
		assert_non_null(strstr(pmuctl_failure(), quoted));
	}
}

static void the_library_adds_all_of_a_text_or_none(void **state)
{
	struct pmuctl_events *events;
	struct pmuctl_event event;

	assert_int_equal(pmuctl_events_new(&events), 0);
	assert_int_equal(pmuctl_events_add(events, NULL, "cs, {cycles,r11}:u"), 0);
	assert_int_equal(pmuctl_events_add(events, NULL, "branches,cycels"), -ENOENT);
	assert_non_null(strstr(pmuctl_events_error(events), "did you mean 'cycles'?"));
	assert_int_equal(pmuctl_events_count(events), 3);
	assert_string_equal(pmuctl_events_name(events, 2), "r11:u");
	assert_null(pmuctl_events_name(events, 3));
	assert_int_equal(pmuctl_events_get(events, 2, &event, sizeof(event)), 0);
	assert_int_equal(event.config, 0x11);
	assert_int_equal(pmuctl_events_get(events, 2, &event, 8), -E2BIG);
	pmuctl_events_free(events);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(terms_fill_the_fields_of_their_pmu),
		cmocka_unit_test(an_event_has_its_unit_however_it_is_written),
		cmocka_unit_test(mistakes_in_events_are_named),
		cmocka_unit_test(what_only_perf_can_do_says_so),
		cmocka_unit_test(fields_land_on_their_bits_in_any_case_and_spacing),
		cmocka_unit_test(a_shown_name_reads_back_as_the_same_event),
		cmocka_unit_test(a_slip_of_one_letter_finds_the_name),
		cmocka_unit_test(the_library_adds_all_of_a_text_or_none),
	};

	unsetenv("PMUCTL_EVENT_DB");
	return RUN_TESTS(tests);
}
