// SPDX-License-Identifier: GPL-2.0-only
/* Files of metrics, their groups of events and their states, on made-up machines. */
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include "metric_host.h"
#include "metrics/metrics.h"
#include "unit.h"

#define ICE_LAKE "GenuineIntel-6-6A-6"

struct trial {
	struct made_up_host made_up;
	struct event_list list;
	struct metrics *metrics;
	struct pmuctl_value row[32];
	char problem[1024];
};

struct count {
	const char *event;
	uint64_t count;
};

static void forget(struct trial *trial)
{
	metrics_free(trial->metrics);
	trial->metrics = NULL;
	event_list_free(&trial->list);
}

/* As "-M names --metric-file FILE". */
static bool choose(struct trial *trial, const char *names, const char *file)
{
	struct metric_options options = {};
	int fd = memfd_create("metrics", 0);
	char *problem;

	forget(trial);
	assert_int_equal(write(fd, file, strlen(file)), strlen(file));
	words_add(&options.names, names);
	words_addf(&options.files, "/proc/self/fd/%d", fd);
	problem = metrics_choose_for(&trial->metrics, &options, &trial->made_up.host, &trial->list);
	snprintf(trial->problem, sizeof(trial->problem), "%s", problem ? problem : "");
	free(problem);
	words_free(&options.names);
	words_free(&options.files);
	close(fd);
	return !*trial->problem;
}

static void must_choose(struct trial *trial, const char *names, const char *file)
{
	choose(trial, names, file);
	assert_string_equal(trial->problem, "");
}

/* counts ends with a zero, and must have every event. */
static void fill_row(struct trial *trial, const struct count *counts)
{
	assert_true(trial->list.nr <= ARRAY_SIZE(trial->row));
	for (size_t i = 0; i < trial->list.nr; i++) {
		const struct count *found = counts;

		while (found->event && strcmp(found->event, trial->list.labels[i].name) != 0)
			found++;
		assert_string_equal(found->event ? found->event : "", trial->list.labels[i].name);
		trial->row[i] = (struct pmuctl_value){
			found->count, 100, 100, PMUCTL_STATE_EXACT, 0, found->count
		};
	}
}

static struct metric_result result(const struct trial *trial, size_t index)
{
	assert_true(index < metrics_count(trial->metrics, &trial->list));
	return metrics_evaluate(trial->metrics, index, &trial->list, trial->row, 2000000000);
}

/* Spaces part the groups, and plus signs their events. */
static void expect_groups(const struct trial *trial, const char *wanted)
{
	char text[512] = "", *end = text;

	for (size_t i = 0; i < trial->list.nr; i++) {
		if (i)
			*end++ = trial->list.events[i].flags & PMUCTL_EVENT_GROUPED ? '+' : ' ';
		end = stpcpy(end, trial->list.labels[i].name);
	}
	assert_string_equal(text, wanted);
}

static int set_up(void **state)
{
	struct trial *trial = allocate(1, sizeof(*trial));

	made_up_host_init(&trial->made_up, INTEL, ICE_LAKE);
	*state = trial;
	return 0;
}

static int tear_down(void **state)
{
	forget(*state);
	free(*state);
	return 0;
}

static void a_file_reads_the_same_however_it_was_saved(void **state)
{
	static const char *const lines[] = {
		"# Mine", "[machines]", "ours = GenuineIntel-6-6[AC]", "[Work]",
		"unit = µops #1", "decimals = \"3\"", "groups =\u00a0mine",
		"formula on !ours = r1",
		"formula = 2 * ipc + \"cpu/event=0xe,umask=1/\"  # twice",
	};
	static const char *const ends[] = { "\n", "\r\n", "\r", " \t\n", "\r\n\r\n", "\n\n  " };
	struct trial *trial = *state;

	srandom(SEED);
	for (int round = 0; round < 200; round++) {
		char file[512], *end = stpcpy(file, round % 2 ? "\xef\xbb\xbf" : "");

		for (size_t i = 0; i < ARRAY_SIZE(lines); i++) {
			end = stpcpy(end, lines[i]);
			if (i + 1 < ARRAY_SIZE(lines) || round % 3)
				end = stpcpy(end, ends[random() % ARRAY_SIZE(ends)]);
		}
		must_choose(trial, " MINE, ", file);
		fill_row(trial, (struct count[]){
			{ "instructions", 30 }, { "cycles", 20 },
			{ "cpu/event=0xe,umask=1/", 4 }, {}
		});
		assert_true(result(trial, 0).value == 7);
		assert_string_equal(result(trial, 0).name, "Work");
		assert_string_equal(result(trial, 0).unit, "µops #1");
		assert_int_equal(result(trial, 0).decimals, 3);
	}
}

static void mistakes_in_metrics_are_named_and_placed(void **state)
{
	static const char *const cases[][3] = {
		{ "ipx", "", "did you mean 'ipc'?" }, { "topdwon", "", "did you mean 'topdown'?" },
		{ " , ", "", "names no metric" },
		{ "a", "formula = 1", ":1:1: this belongs to no" },
		{ "a", "[a]\r\n\r\n[b]", ":1:1: a has no formula" }, { "a", "[a", "not a heading" },
		{ "a", "[a]\r\n\r\nformula = cycles /", ":3:19: a value is missing" },
		{ "a", "[a]\nformula = 1 + cycels", ":2:15: unknown event 'cycels'" },
		{ "a", "[a]\nfromula = cs", "unknown key 'fromula'" }, { "a", "[a]\ncs", "no '='" },
		{ "a", "[a]\nunit=\nunit=", "'unit' already" }, { "a", "[cycles]", "is an event" },
		{ "a", "[a]\nformula=cs\n[A]", "on line 1 already" }, { "a", "[1a]", "as a name" },
		{ "a", "[a]\ndecimals = 10", "0 to 9" }, { "a", "[a]\nmay_split = 2", "yes or no" },
		{ "a", "[a]\nformula on zne = cs", "'zne' is no machine" },
		{ "a", "[a]\nformula on zen = cs", "no formula for this CPU, " ICE_LAKE },
		{ "a", "[a]\nformula = b\n[b]\nformula = a", "defined by itself" },
		{ "a", "[a]\nformula = 4", "has no event" },
		{ "a", "[a]\nformula = \"cs,cycles\"", "not one event" },
		{ "a", "[a]\nformula = r1+r2+r3+r4+r5+r6+r7", "may_split" },
		{ "basic", "[a]\ngroups = basic\nformula = a", "defined by itself" },
	};
	struct trial *trial = *state;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_false(choose(trial, cases[i][0], cases[i][1]));
		if (!strstr(trial->problem, cases[i][2]))
			assert_string_equal(trial->problem, cases[i][2]);
		assert_non_null(strstr(trial->problem, "; "));
	}
}

static void the_events_of_a_metric_are_one_group(void **state)
{
	struct trial *trial = *state;

	must_choose(trial, "ipc,cpi,branch_mpki,cache_miss_rate,watts,IPC", "");
	expect_groups(trial, "instructions+cycles+branch-misses cache-misses+cache-references power/energy-pkg/");
	assert_int_equal(metrics_count(trial->metrics, &trial->list), 5);

	trial->made_up.nr_counters = 2;
	must_choose(trial, "ipc,branch_mpki", "");
	expect_groups(trial, "instructions+cycles branch-misses+instructions");
	must_choose(trial, "a", "[a]\nmay_split = yes\nformula = r1 + r2 + r3");
	expect_groups(trial, "r1 r2 r3");
}

static void the_hypervisor_and_the_host_are_different_inputs(void **state)
{
	static const struct count counts[] = {
		{ "cycles:h", 10 }, { "cycles:H", 40 }, { "branches", 5 }, {}
	};
	struct trial *trial = *state;

	must_choose(trial, "a", "[a]\nformula = cycles:h / CYCLES:h + cycles:h / cycles:H");
	fill_row(trial, counts);
	assert_true(result(trial, 0).value == 1.25);

	must_choose(trial, "a,b",
		    "[a]\nformula = cycles:h / branches\n[b]\nformula = cycles:H / BRANCHES");
	expect_groups(trial, "cycles:h+branches+cycles:H");
	fill_row(trial, counts);
	assert_true(result(trial, 0).value == 2);
	assert_true(result(trial, 1).value == 8);
}

static void a_metric_has_the_worst_state_of_its_inputs(void **state)
{
	static const enum pmuctl_state best_first[] = {
		PMUCTL_STATE_EXACT, PMUCTL_STATE_SCALED, PMUCTL_STATE_INCOMPLETE,
		PMUCTL_STATE_NEVER_SCHEDULED, PMUCTL_STATE_SPOILED,
	};
	struct trial *trial = *state;

	must_choose(trial, "ipc", "");
	fill_row(trial, (struct count[]){ { "instructions", 30 }, { "cycles", 20 }, {} });
	for (size_t i = 0; i < ARRAY_SIZE(best_first); i++) {
		for (size_t j = 0; j < ARRAY_SIZE(best_first); j++) {
			trial->row[0].state = best_first[i];
			trial->row[1].state = best_first[j];
			assert_int_equal(result(trial, 0).state, best_first[i > j ? i : j]);
			assert_int_equal(!!isnan(result(trial, 0).value), i > 2 || j > 2);
		}
	}
}

static void inputs_are_scaled_and_in_their_units(void **state)
{
	struct trial *trial = *state;

	must_choose(trial, "watts,clock_rate", "");
	fill_row(trial, (struct count[]){
		{ "power/energy-pkg/", 90 * 16384UL }, { "cycles", 0 }, { "task-clock", 1000 }, {}
	});
	trial->row[1] = (struct pmuctl_value){ 1500, 100, 50, PMUCTL_STATE_SCALED, 0, 3000 };
	assert_float_equal(result(trial, 0).value, 45, 0.000000001);
	assert_float_equal(result(trial, 1).value, 3, 0.000001);
	assert_int_equal(result(trial, 1).state, PMUCTL_STATE_SCALED);
}

static void a_users_metric_replaces_ours(void **state)
{
	struct trial *trial = *state;

	must_choose(trial, "ipc", "[ipc]\nformula = instructions:u / ref-cycles");
	expect_groups(trial, "instructions:u+ref-cycles");
}

/* In each, 10% of the slots are the front end's, 20% wasted, 30% the back end's and 40% retire. */
static void top_down_divides_the_slots_of_cpus_that_are_not_emulated(void **state)
{
	static const struct {
		enum machine machine;
		bool has_smt;
		const char *cpu_id;
		struct count counts[10];
	} cases[] = {
		{ INTEL, false, "GenuineIntel-6-55-4", {
			{ "cycles", 100 }, { "r19c", 40 }, { "r10e", 200 }, { "r10d", 10 },
			{ "r2c2", 160 } } },
		{ INTEL, true, "GenuineIntel-6-3F-2", {
			{ "cycles", 125 }, { "r23c", 3 }, { "r13c", 5 }, { "r19c", 40 },
			{ "r10e", 200 }, { "r120030d", 20 }, { "r2c2", 160 } } },
		{ INTEL, true, "GenuineIntel-6-8F-8", {
			{ "r400", 600 }, { "r19c", 70 }, { "r10ad", 10 }, { "r2a4", 180 },
			{ "r2c2", 240 } } },
		{ INTEL, false, "GenuineIntel-6-AF-3", {
			{ "cycles", 100 }, { "r71", 60 }, { "r74", 180 }, { "r72", 240 } } },
		{ AMD, true, "AuthenticAMD-26-2-1", {
			{ "cycles", 100 }, { "r1000001a0", 80 }, { "r7aa", 480 }, { "rc1", 320 },
			{ "r100001ea0", 240 }, { "r1000060a0", 0 } } },
		{ ARM, false, "Arm-41-D8E-r0p0", {
			{ "cycles", 100 }, { "r3e", 50 }, { "r3d", 150 }, { "r3f", 200 },
			{ "r3a", 2 }, { "r3b", 3 } } },
		{ ARM, false, "Arm-41-D49-r0p0", {
			{ "cycles", 100 }, { "r3e", 155 }, { "r3d", 165 }, { "r3f", 320 },
			{ "r3a", 5 }, { "r3b", 7 }, { "r10", 1 } } },
	};
	struct trial *trial = *state;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		made_up_host_init(&trial->made_up, cases[i].machine, cases[i].cpu_id);
		trial->made_up.host.has_smt = cases[i].has_smt;
		must_choose(trial, "TopdownL1", "");
		fill_row(trial, cases[i].counts);
		for (size_t part = 0; part < 4; part++)
			assert_float_equal(result(trial, part).value, 10 * (part + 1), 0.0001);
	}
}

static void a_hybrid_has_top_down_by_kind_of_core(void **state)
{
	struct trial *trial = *state;

	made_up_host_init(&trial->made_up, HYBRID, "GenuineIntel-6-97-2");
	must_choose(trial, "retiring,ipc", "");
	expect_groups(trial, "cpu_core/r2c2/+cpu_core/r400/ cpu_atom/rc2/+cpu_atom/cycles/ instructions+cycles");
}

#define TRIAL(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TRIAL(a_file_reads_the_same_however_it_was_saved),
		TRIAL(mistakes_in_metrics_are_named_and_placed),
		TRIAL(the_events_of_a_metric_are_one_group),
		TRIAL(the_hypervisor_and_the_host_are_different_inputs),
		TRIAL(a_metric_has_the_worst_state_of_its_inputs),
		TRIAL(inputs_are_scaled_and_in_their_units),
		TRIAL(a_users_metric_replaces_ours),
		TRIAL(top_down_divides_the_slots_of_cpus_that_are_not_emulated),
		TRIAL(a_hybrid_has_top_down_by_kind_of_core),
	};

	setenv("XDG_CONFIG_HOME", "/nonexistent", 1);
	return RUN_TESTS(tests);
}
