// SPDX-License-Identifier: GPL-2.0-only
/* How counts and names are printed. */
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "output/counts.h"
#include "unit.h"
#include "util/memory.h"
#include "util/text.h"

#define VALUE(count, enabled, running, state) { count, enabled, running, PMUCTL_STATE_##state }
#define SCALED(count, enabled, running, estimate) \
	{ count, enabled, running, PMUCTL_STATE_SCALED, PMUCTL_ROW_TOTAL, estimate }

#define CSV ((struct counts_style){ "," })
#define JSON ((struct counts_style){ .json = true })
#define TABLE ((struct counts_style){})
#define MOST_EVENTS 8

static char printed[2048];

/* One row, of a run of 4 ms. What else counts has stays as it is. */
static const char *print_list(struct event_list *list, const struct pmuctl_value *values,
			      struct counts counts, struct counts_row row,
			      const struct counts_style *style)
{
	FILE *file = fmemopen(printed, sizeof(printed), "w");
	unsigned int nr_cpus[MOST_EVENTS] = { [0 ... MOST_EVENTS - 1] = 2 };

	row.values = (struct pmuctl_value *)values;
	row.nr_cpus = nr_cpus;
	counts.list = list;
	counts.rows = &(struct counts_row *){ &row };
	counts.nr_rows = 1;
	counts.elapsed = (uint64_t[]){ 4000000, 4000000 };
	counts_print(file, &counts, style);
	fclose(file);
	event_list_free(list);
	return printed;
}

static const char *print_row(const char *events, const struct pmuctl_value *values,
			     struct counts counts, struct counts_row row, struct counts_style style)
{
	struct event_list list = {};

	event_list_add(&list, events);
	return print_list(&list, values, counts, row, &style);
}

/* cgroups has a name or NULL for each event. Names that begin alike are one cgroup. */
static const char *print_in_cgroups(const char *events, const char *const *cgroups,
				    const struct pmuctl_value *values, const char *separator)
{
	struct event_list list = {};

	event_list_add(&list, events);
	for (size_t i = 0; cgroups && i < list.nr; i++) {
		list.labels[i].cgroup = copy_string(cgroups[i]);
		list.events[i].cgroup_fd = cgroups[i] ? (unsigned char)*cgroups[i] : 0;
	}
	/* The module would give the PMU an id. Each such event is cycles. */
	for (size_t i = 0; i < list.nr; i++)
		list.events[i].pmu = !!list.labels[i].pmu;
	return print_list(&list, values, (struct counts){}, (struct counts_row){},
			  &(struct counts_style){ separator });
}

static const char *print_counts(const char *events, const struct pmuctl_value *values,
				const char *separator)
{
	return print_in_cgroups(events, NULL, values, separator);
}

static void exact_counts_come_with_their_ratios(void **state)
{
	const struct pmuctl_value values[] = {
		VALUE(2000000, 9, 9, EXACT), VALUE(5000000, 9, 9, EXACT),
		VALUE(7500000, 9, 9, EXACT), VALUE(100, 9, 9, EXACT), VALUE(30, 9, 9, EXACT),
	};

	assert_string_equal(print_counts("task-clock,cycles,instructions,instructions:u,cs",
					 values, ","),
			    "2.00,msec,task-clock,9,100.00,0.500,CPUs utilized\n"
			    "5000000,,cycles,9,100.00,2.500,GHz\n"
			    "7500000,,instructions,9,100.00,1.50,insn per cycle\n"
			    "100,,instructions:u,9,100.00,,\n"
			    "30,,cs,9,100.00,15.000,K/sec\n");
}

static void a_percentage_has_its_sign_only_in_the_table(void **state)
{
	const struct pmuctl_value values[] = { VALUE(200, 9, 9, EXACT), VALUE(5, 9, 9, EXACT) };

	assert_non_null(strstr(print_counts("branches,branch-misses", values, ","),
			       ",2.50,of all branches\n"));
	assert_non_null(strstr(print_counts("branches,branch-misses", values, NULL),
			       " 2.50% of all branches\n"));
}

static void every_other_state_shows(void **state)
{
	const struct pmuctl_value values[] = {
		SCALED(1000, 400, 100, 4000), SCALED(1000000, 1000000, 999999, 1000001),
		VALUE(1234, 9, 9, INCOMPLETE), VALUE(0, 9, 0, NEVER_SCHEDULED),
		VALUE(5, 9, 9, SPOILED), VALUE(0, 0, 0, UNSUPPORTED),
		VALUE(5, 8, 2, EVICTED), SCALED(1, 1000000, 1, 1000000),
	};
	const char *events = "r1,r2,r3,r4,r5,r6,r7:D,r8";

	assert_string_equal(print_counts(events, values, ","),
			    "4000,,r1,100,25.00,,\n"
			    "1000001,,r2,999999,99.99,,\n"
			    "1234,,r3,9,100.00,,incomplete\n"
			    "<not counted>,,r4,0,0.00,,\n"
			    "<spoiled>,,r5,9,100.00,,\n"
			    "<not supported>,,r6,0,100.00,,\n"
			    "<evicted>,,r7:D,2,25.00,,\n"
			    "1000000,,r8,1,0.01,,\n");
	assert_string_equal(print_counts(events, values, NULL),
			    "             4,000      r1                       (25.00%)\n"
			    "         1,000,001      r2                       (99.99%)\n"
			    "             1,234      r3                       #          incomplete\n"
			    "     <not counted>      r4                       (0.00%)\n"
			    "         <spoiled>      r5\n"
			    "   <not supported>      r6\n"
			    "         <evicted>      r7:D                     (25.00%)\n"
			    "         1,000,000      r8                       (0.01%)\n");
}

/* One CPU counted 900 in all of 100 ns, and another 100 in a third of 300. */
static void the_estimate_is_the_modules_own(void **state)
{
	const struct pmuctl_value value = SCALED(1000, 400, 200, 900 + 3 * 100);

	assert_string_equal(print_counts("r1", &value, ","), "1200,,r1,200,50.00,,\n");
}

static void a_ratio_of_estimates_says_so(void **state)
{
	const struct pmuctl_value values[] = {
		SCALED(50, 8, 4, 100), VALUE(150, 8, 8, EXACT), SCALED(150, 8, 4, 300),
	};
	const char *events = "cycles,instructions,instructions";

	assert_string_equal(print_counts(events, values, ","),
			    "100,,cycles,4,50.00,,\n"
			    "150,,instructions,8,100.00,1.50,insn per cycle (estimate)\n"
			    "300,,instructions,4,50.00,3.00,insn per cycle\n");
	assert_non_null(strstr(print_counts(events, values, NULL), " ~1.50 insn per cycle\n"));
	assert_non_null(strstr(printed, " ~3.00 insn per cycle (50.00%)\n"));
}

static void a_ratio_prefers_its_group_and_shuns_bad_counts(void **state)
{
	const struct pmuctl_value values[] = {
		VALUE(7, 9, 3, EVICTED), VALUE(100, 9, 9, EXACT), VALUE(400, 9, 9, EXACT),
		VALUE(200, 9, 9, EXACT), VALUE(400, 9, 9, EXACT),
	};

	assert_non_null(strstr(print_counts("cycles:D,instructions", values, ","), "100.00,,\n"));
	assert_non_null(strstr(print_counts("r1,cycles,r2,{cycles,instructions}", values, ","),
			       ",2.00,insn per cycle\n"));
}

static void a_ratio_keeps_to_one_kind_of_core(void **state)
{
	const struct pmuctl_value values[] = {
		VALUE(2000000, 9, 9, EXACT), VALUE(1000000, 9, 9, EXACT),
		VALUE(12000000, 9, 9, EXACT), VALUE(4000000, 9, 9, EXACT),
	};

	assert_string_equal(print_counts("{atom/cycles/,cpu-clock},cycles,cpu-clock", values, ","),
			    "2000000,,atom/cycles/,9,100.00,2.000,GHz\n"
			    "1.00,msec,cpu-clock,9,100.00,0.250,CPUs utilized\n"
			    "12000000,,cycles,9,100.00,3.000,GHz\n"
			    "4.00,msec,cpu-clock,9,100.00,1.000,CPUs utilized\n");
	assert_non_null(strstr(print_counts("{atom/cycles/,cs},cpu-clock", values, ","),
			       ",cs,9,100.00,,\n"));
}

static void cgroups_have_a_column_and_ratios_of_their_own(void **state)
{
	const struct pmuctl_value values[] = {
		VALUE(100, 9, 9, EXACT), VALUE(400, 9, 9, EXACT), VALUE(200, 9, 9, EXACT),
		VALUE(200, 9, 9, EXACT), VALUE(200, 9, 9, EXACT),
	};
	const char *events = "cycles,cycles,instructions,instructions,instructions";
	const char *const cgroups[] = { "a", "b", "a", "b", NULL };

	assert_string_equal(print_in_cgroups(events, cgroups, values, ","),
			    "100,,cycles,a,9,100.00,,\n"
			    "400,,cycles,b,9,100.00,,\n"
			    "200,,instructions,a,9,100.00,2.00,insn per cycle\n"
			    "200,,instructions,b,9,100.00,0.50,insn per cycle\n"
			    "200,,instructions,,9,100.00,,\n");
	assert_string_equal(print_in_cgroups(events, cgroups, values, NULL),
			    "               100      cycles                   a\n"
			    "               400      cycles                   b\n"
			    "               200      instructions             a                #     2.00 insn per cycle\n"
			    "               200      instructions             b                #     0.50 insn per cycle\n"
			    "               200      instructions\n");
}

static void a_cgroups_name_stays_one_cell_of_text(void **state)
{
	const struct pmuctl_value value = VALUE(1, 9, 9, EXACT);
	const char *name = "a,\"b\033[2J\xff";

	assert_string_equal(print_in_cgroups("r1", &name, &value, ","),
			    "1,,r1,\"a,\\x22b\\x1b[2J\\xff\",9,100.00,,\n");
	assert_non_null(strstr(print_in_cgroups("r1", &name, &value, NULL),
			       " a,\"b\\x1b[2J\\xff\n"));
}

static void a_count_keeps_all_64_bits(void **state)
{
	const struct pmuctl_value value = VALUE(UINT64_MAX - 1, 9, 9, EXACT);

	assert_string_equal(print_counts("r1", &value, ";"),
			    "18446744073709551614;;r1;9;100.00;;\n");
}

static void a_cell_that_holds_the_separator_is_quoted(void **state)
{
	const struct pmuctl_value value = VALUE(1, 9, 9, EXACT);

	assert_string_equal(print_counts("r1:u", &value, ":"), "1::\"r1:u\":9:100.00::\n");
}

/* 13,107 units of 2^-14 J are 0.79999 J, which took 4 ms. */
static void energy_is_in_joules_and_watts(void **state)
{
	const struct pmuctl_value value = VALUE(13107, 9, 9, EXACT);
	struct event_list list = {};

	event_list_add(&list, "power/energy-pkg/");
	list.labels->scale = 1.0 / (1 << 14);
	snprintf(list.labels->unit, sizeof(list.labels->unit), "Joules");
	print_list(&list, &value, (struct counts){}, (struct counts_row){}, &CSV);
	assert_string_equal(printed, "0.80,Joules,power/energy-pkg/,9,100.00,199.997,watts\n");
}

static void json_names_every_state(void **state)
{
	const struct pmuctl_value values[] = {
		VALUE(UINT64_MAX, 9, 9, EXACT), SCALED(1000, 400, 100, 4000),
		VALUE(1234, 9, 9, INCOMPLETE), VALUE(0, 9, 0, NEVER_SCHEDULED),
		VALUE(5, 9, 9, SPOILED), VALUE(0, 0, 0, UNSUPPORTED), VALUE(5, 8, 2, EVICTED),
		{ 5, 9, 9, PMUCTL_STATE_EVICTED + 1 },
	};
	static const char *const expected[][2] = {
		{ "18446744073709551615.000000", "exact" }, { "4000.000000", "scaled" },
		{ "1234.000000", "incomplete" }, { "<not counted>", "never scheduled" },
		{ "<spoiled>", "spoiled" }, { "<not supported>", "unsupported" },
		{ "<evicted>", "evicted" }, { "<spoiled>", "spoiled" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
		json_t *line = json_loads(print_row("r1", &values[i], (struct counts){},
						    (struct counts_row){}, JSON), 0, NULL);

		assert_string_equal(json_string_value(json_object_get(line, "counter-value")),
				    expected[i][0]);
		assert_string_equal(json_string_value(json_object_get(line, "state")),
				    expected[i][1]);
		json_decref(line);
	}
}

static void an_unscaled_count_says_so(void **state)
{
	const struct pmuctl_value value = SCALED(1000, 400, 100, 4000);

	print_row("r1", &value, (struct counts){}, (struct counts_row){},
		  (struct counts_style){ .json = true, .unscaled = true });
	assert_non_null(strstr(printed, "\"counter-value\" : \"1000.000000\""));
	assert_non_null(strstr(printed, "\"state\" : \"unscaled\""));
	print_row("r1", &value, (struct counts){}, (struct counts_row){},
		  (struct counts_style){ .unscaled = true, .is_ungrouped = true });
	assert_string_equal(printed, "              1000      r1                       (25.00%)\n");
}

static void metrics_keep_their_columns_and_states(void **state)
{
	const struct pmuctl_value values[] = {
		VALUE(1, 9, 9, EXACT), VALUE(2, 9, 9, INCOMPLETE),
	};
	struct counts_metric metrics[] = {
		{ 0, "a", "", 1.5, 3, PMUCTL_STATE_EXACT },
		{ 0, "b", "%", -2, 3, PMUCTL_STATE_SCALED },
		{ 0, "c", "", 3, 3, PMUCTL_STATE_SPOILED },
		{ 0, "d", "", -NAN, 3, PMUCTL_STATE_EXACT },
		{ 1, "e", "W", 4, 3, PMUCTL_STATE_INCOMPLETE },
	};
	struct counts_row row = {
		"S1", .noise = (double[]){ 1, 2 }, metrics, ARRAY_SIZE(metrics),
	};
	struct counts counts = { .split = SPLIT_SOCKET, .has_noise = true };
	const char *found;

	assert_string_equal(print_row("r1,r2", values, counts, row, CSV),
			    "S1,2,1,,r1,1.00%,9,100.00,1.500,a\n"
			    "S1,2,,,,,,,-2.000,%  b (estimate)\n"
			    "S1,2,,,,,,,<spoiled>,c\n"
			    "S1,2,,,,,,,nan,d\n"
			    "S1,2,2,,r2,2.00%,9,100.00,,incomplete\n"
			    "S1,2,,,,,,,4.000,W  e (incomplete)\n");
	found = strstr(print_row("r1,r2", values, counts, row, JSON),
		       "{\"socket\" : \"S1\", \"aggregate-number\" : 2, \"metric-value\" : \"<spoiled>\", \"metric-unit\" : \"c\", \"metric-state\" : \"spoiled\"}\n");
	assert_non_null(found);
	assert_non_null(strstr(print_row("r1,r2", values, counts, row, TABLE), "~-2.000 %  b\n"));
	assert_non_null(strstr(printed, "<spoiled> c\n"));
	assert_non_null(strstr(printed, "4.000 W  e (incomplete)\n"));
}

static void a_ratio_across_runs_is_an_estimate(void **state)
{
	const struct pmuctl_value values[] = { VALUE(100, 9, 9, EXACT), VALUE(150, 9, 9, EXACT) };

	print_row("cycles,instructions", values, (struct counts){ .sets = (size_t[]){ 0, 1 } },
		  (struct counts_row){}, CSV);
	assert_non_null(strstr(printed, ",1.50,insn per cycle (estimate)\n"));
}

static void a_threads_name_stays_text(void **state)
{
	const struct pmuctl_value value = VALUE(1, 9, 9, EXACT);
	struct counts counts = { .split = SPLIT_THREAD, .is_interval = true, .time = 2000100000 };
	struct counts_row row = { "=a,\"\\\n\xff", 7 };
	json_t *line = json_loads(print_row("r1", &value, counts, row, JSON), 0, NULL);

	assert_string_equal(json_string_value(json_object_get(line, "thread")),
			    "=a,\"\\\\x0a\\xff-7");
	json_decref(line);
	assert_string_equal(print_row("r1", &value, counts, row, CSV),
			    "2.000100000,\"\\x3da,\\x22\\\\x0a\\xff-7\",1,,r1,9,100.00,,\n");
	assert_non_null(strstr(print_row("r1", &value, counts, row, TABLE),
			       " =a,\"\\\\x0a\\xff-7 "));
}

static void any_bytes_stay_text(void **state)
{
	static const char *const cases[][2] = {
		{ "plain name", "plain name" },
		{ "na\xc3\xafve \xe6\x97\xa5 \xf0\x9f\x98\x80",
		  "na\xc3\xafve \xe6\x97\xa5 \xf0\x9f\x98\x80" },
		{ "\033[2J\n\x7f;", "\\x1b[2J\\x0a\\x7f\\x3b" },
		{ "\xc2\x9b", "\\xc2\\x9b" },			/* CSI */
		{ "\xc0\x8a", "\\xc0\\x8a" },			/* an overlong newline */
		{ "\xe2\x80\xa8", "\\xe2\\x80\\xa8" },		/* a line separator */
		{ "cut \xe6\x97", "cut \\xe6\\x97" },
		{ "\xed\xa0\x80\xff", "\\xed\\xa0\\x80\\xff" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		FILE *file = fmemopen(printed, sizeof(printed), "w");

		text_print(file, cases[i][0], ";");
		fclose(file);
		assert_string_equal(printed, cases[i][1]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(exact_counts_come_with_their_ratios),
		cmocka_unit_test(a_percentage_has_its_sign_only_in_the_table),
		cmocka_unit_test(every_other_state_shows),
		cmocka_unit_test(the_estimate_is_the_modules_own),
		cmocka_unit_test(a_ratio_of_estimates_says_so),
		cmocka_unit_test(a_ratio_prefers_its_group_and_shuns_bad_counts),
		cmocka_unit_test(a_ratio_keeps_to_one_kind_of_core),
		cmocka_unit_test(cgroups_have_a_column_and_ratios_of_their_own),
		cmocka_unit_test(a_cgroups_name_stays_one_cell_of_text),
		cmocka_unit_test(a_count_keeps_all_64_bits),
		cmocka_unit_test(a_cell_that_holds_the_separator_is_quoted),
		cmocka_unit_test(energy_is_in_joules_and_watts),
		cmocka_unit_test(json_names_every_state),
		cmocka_unit_test(an_unscaled_count_says_so),
		cmocka_unit_test(metrics_keep_their_columns_and_states),
		cmocka_unit_test(a_ratio_across_runs_is_an_estimate),
		cmocka_unit_test(a_threads_name_stays_text),
		cmocka_unit_test(any_bytes_stay_text),
	};

	return RUN_TESTS(tests);
}
