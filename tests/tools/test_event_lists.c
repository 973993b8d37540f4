// SPDX-License-Identifier: GPL-2.0-only
/* The vendors' formats. The lists are made up, in the shapes of the published ones. */
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "events/failure.h"
#include "machines.h"
#include "unit.h"

#define ANY UINT64_MAX

/* In these, ' stands for ". */
static const char intel_list[] =
	"{'Header': {'Version': '1'},\n'Events': [\n"
	"{'EventName': 'A.STALLS', 'EventCode': '0x0E', 'UMask': '0x01', 'CounterMask': '12',\n"
	" 'Invert': '1', 'EdgeDetect': '1', 'Counter': '0,2,3', 'MSRIndex': '0x00'},\n"
	"{'EventName': 'A.WIDE', 'EventCode': '0x10', 'UMask': '0x02', 'UMaskExt': '0x01',\n"
	" 'Equal': '1', 'Counter': '9'},\n"
	"{'EventName': 'OCR.X', 'EventCode': '0x2A,0x2B', 'UMask': '0x01', 'Counter': '0,1',\n"
	" 'MSRIndex': '0x1a6, 0x1a7', 'MSRValue': '0x3FBFC00001', 'Offcore': '1'},\n"
	"{'EventName': 'INST_RETIRED.ANY', 'EventCode': '0x00', 'UMask': '0x01',\n"
	" 'Counter': 'Fixed counter 0'},\n"
	"{'EventName': 'A.FIXED', 'UMask': '0x06', 'Counter': '37'},\n"
	"{'EventName': 'A.LATENCY', 'EventCode': '0xcd', 'MSRIndex': '0x3F6', 'MSRValue': '4'},\n"
	"{'EventName': 'A.HUGE', 'EventCode': '0x1cd'},\n"
	"{'EventName': 'MEMORY.READS', 'Unit': 'iMC', 'Counter': 'PGMABLE'}]}\n";

static struct pmuctl_catalog catalog;
static char folder[] = "/tmp/event-lists-XXXXXX";

static void save_as(const char *path, const char *text, const char *start, const char *newline)
{
	FILE *file = fopen(path, "w");

	assert_non_null(file);
	fputs(start, file);
	for (; *text; text++) {
		if (*text == '\n')
			fputs(newline, file);
		else
			fputc(*text == '\'' ? '"' : *text, file);
	}
	assert_int_equal(fclose(file), 0);
}

static void save(const char *path, const char *text)
{
	save_as(path, text, "", "\n");
}

static int load(enum machine machine, const char *path)
{
	pmuctl_db_truncate(&catalog.db, 0);
	catalog.machine = machines[machine];
	return pmuctl_db_load(&catalog.db, &catalog.machine, path);
}

static void expect_event(const char *text, const char *name, struct pmuctl_event wanted)
{
	struct pmuctl_specs list = {};

	assert_string_equal(read_events(&catalog, text, &list) ? pmuctl_failure() : "", "");
	wanted.type = PMUCTL_TYPE_RAW;
	assert_memory_equal(&list.specs->event, &wanted, sizeof(wanted));
	assert_string_equal(list.specs->name, name ? name : text);
	pmuctl_specs_truncate(&list, 0);
}

#define EXPECT(text, ...) expect_event(text, NULL, (struct pmuctl_event){ .config = __VA_ARGS__ })

static void expect_failure(int result, const char *part)
{
	assert_true(result < 0);
	if (!strstr(pmuctl_failure(), part))
		assert_string_equal(pmuctl_failure(), part);
}

static void expect_refused(const char *text, const char *part)
{
	expect_failure(read_events(&catalog, text, &(struct pmuctl_specs){}), part);
}

static void expect_intel_list(void)
{
	assert_int_equal(catalog.db.nr, 8);
	EXPECT("a.stalls", 0x0c84010e, .counters = 0xd);
	EXPECT("A:STALLS:u", 0x0c84010e, .counters = 0xd, .flags = PMUCTL_EVENT_NO_KERNEL);
	EXPECT("cpu/a.stalls,cmask=1,edge=0/", 0x0180010e, .counters = 0xd, .pmu = 2);
	EXPECT("a.wide", 0x11000000210, .counters = 0x200);
	EXPECT("ocr.x", 0x012a, .config1 = 0x3fbfc00001, .counters = 0x3);
	EXPECT("inst_retired.any", 0xc0, .counters = ANY);
	EXPECT("a.fixed", 0x600, .counters = ANY);
}

static void an_intel_list_gives_codes_and_counters(void **state)
{
	save("intel.json", intel_list);
	assert_int_equal(load(INTEL, "intel.json"), 0);
	expect_intel_list();
	expect_refused("a.latency", "precise sampling");
	expect_refused("memory.reads", "uncore events");
	expect_refused("a.huge", "event=0x1cd");
	expect_refused("a.stals", "did you mean 'a.stalls'?");
	assert_int_equal(load(ARM, "intel.json"), 0);
	expect_refused("a.stalls", "check that the list is for this CPU");
}

static void a_list_reads_the_same_however_it_was_saved(void **state)
{
	static const char *const starts[] = { "", "\xef\xbb\xbf", "\r\n\n", "\xef\xbb\xbf\r\n" };
	static const char *const newlines[] = { "\n", "\r\n", "\r", "\n\n", "\r\n \t\r\n", "" };

	for (size_t i = 0; i < PMUCTL_NR(starts) * PMUCTL_NR(newlines); i++) {
		save_as("saved.json", intel_list, starts[i % PMUCTL_NR(starts)],
			newlines[i / PMUCTL_NR(starts)]);
		assert_int_equal(load(INTEL, "saved.json"), 0);
		expect_intel_list();
	}
}

static void the_case_of_keys_does_not_matter(void **state)
{
	save("own.json",
	     "[{'eventname': 'a', 'eventcode': 14, 'Umask': 1, 'COUNTER': '1'}, {'EventName': 'b', 'EventCode': 4, 'unit': 'iMC'}]");
	assert_int_equal(load(INTEL, "own.json"), 0);
	EXPECT("a", 0x010e, .counters = 0x2);
	expect_refused("b", "uncore events");
}

static void a_null_in_a_list_is_no_zero(void **state)
{
	save("null.json",
	     "[{'EventName': 'a', 'EventCode': 14, 'code': null, 'Counter': null}, {'name': 'b', 'code': null}]");
	assert_int_equal(load(INTEL, "null.json"), 0);
	assert_int_equal(catalog.db.nr, 1);
	EXPECT("a", 0x0e, .counters = ANY);
	save("null.json", "[{'EventName': 'a', 'EventCode': null}]");
	expect_failure(load(INTEL, "null.json"), "a has no EventCode");
}

static void a_list_gives_back_any_values_put_in_it(void **state)
{
	static const char *const spellings[] = { "%u", "'%u'", "'0x%x'", "'0X%02X'", "' %u, 7'" };
	unsigned int seed = SEED;

	for (int round = 0; round < 200; round++) {
		uint64_t code = rand_r(&seed) % 0x1000, mask = rand_r(&seed) % 0x100;
		char format[128], text[256];

		snprintf(format, sizeof(format), "[{'EventName':'x.y','EventCode':%s,'UMask':%s}]",
			 spellings[rand_r(&seed) % 5], spellings[rand_r(&seed) % 5]);
		snprintf(text, sizeof(text), format, (unsigned int)code, (unsigned int)mask);
		save("random.json", text);
		assert_int_equal(load(AMD, "random.json"), 0);
		EXPECT("x.y", (code & 0xff) | mask << 8 | code >> 8 << 32, .counters = ANY);
	}
}

static void arm_lists_come_in_three_forms(void **state)
{
	static const char *const paths[] = {
		"data.json", "telemetry.json", "arm64", "arm64/a57", "arm64/a57/cache.json",
	};

	save("data.json", "{'events': [{'code': 16388, 'name': 'X_Y'}, {'name': 'A_SIGNAL'}]}");
	save("telemetry.json", "{'events': {'X_Y': {'code': '0x4004'}}, 'metrics': {}}");
	assert_false(mkdir("arm64", 0700) || mkdir("arm64/a57", 0700));
	save("arm64/mapfile.csv", "# MIDR,Version,Path,Type\n0x00000000410fd070,v1,a57,core\n");
	save("arm64/a57/cache.json", "[{'ArchStdEvent': 'X_Y'}, {'ArchStdEvent': 'M', 'MetricExpr': 'a'}]");
	expect_failure(load(ARM, "arm64/a57"), "standard event x_y");
	save("arm64/common-and-microarch.json", "[{'EventName': 'X_Y', 'EventCode': '0x4004'}]");

	for (size_t i = 0; i < PMUCTL_NR(paths); i++) {
		assert_int_equal(load(ARM, paths[i]), 0);
		assert_int_equal(catalog.db.nr, 1);
		EXPECT("x_y", 0x4004, .counters = ANY);
	}
	assert_int_equal(load(CLUSTERS, "data.json"), 0);
	expect_refused("x_y", "which kind of core");
	EXPECT("armv8_cortex_a57/x_y/", 0x4004, .counters = ANY, .pmu = 3);
}

static void expect_hybrid_list(void)
{
	const struct pmuctl_event small = {
		.pmu = 3, .config = 4, .flags = PMUCTL_EVENT_NO_KERNEL, .counters = ANY
	};

	EXPECT("same", 1, .counters = 0x3);
	EXPECT("cpu_atom/other/", 3, .counters = ANY, .pmu = 3);
	expect_refused("other", "name one, as in cpu_core/other/");
	expect_refused("cpu_core/small/", "only for cpu_atom");
	expect_event("small:u", "cpu_atom/small/u", small);
	expect_event("small/inv=0/u", "cpu_atom/small,inv=0/u", small);
}

static void on_a_hybrid_a_list_says_which_core_has_what(void **state)
{
	assert_false(mkdir("tree", 0700) || mkdir("tree/ADL", 0700));
	save("tree/ADL/a_bigcove_core.json",
	     "[{'EventName': 'same', 'EventCode': 1, 'Counter': '0,1,2'}, {'EventName': 'other', 'EventCode': 2}]");
	save("tree/ADL/a_littlemont_core.json",
	     "[{'EventName': 'same', 'EventCode': 1, 'Counter': '0,1'}, {'EventName': 'other', 'EventCode': 3}, {'EventName': 'small', 'EventCode': 4}]");
	save_as("tree/mapfile.csv",
		"GenuineIntel-6-97,V1,/ADL/a_littlemont_core.json,hybridcore,0x20,0x1,Atom\n"
		"GenuineIntel-6-9,V1,/none.json,core,,,\n"
		"GenuineIntel-6-97-[01],V1,/none.json,core,,,\n"
		"GenuineIntel-6-97,V1,/none.json,uncore,,,\n"
		"GenuineIntel-6-(97|9A),V1,/ADL/a_bigcove_core.json,hybridcore,0x40,0x1,Core\n",
		"\xef\xbb\xbf", "\r\n\r\n");

	assert_int_equal(load(HYBRID, "tree"), 0);
	expect_hybrid_list();
	assert_int_equal(load(HYBRID, "tree/ADL"), 0);
	expect_hybrid_list();
	assert_int_equal(load(INTEL, "tree/ADL"), 0);
	expect_refused("other", "two encodings");
	expect_failure(load(AMD, "tree"), "no list for this CPU, AuthenticAMD-25-11-1");
}

static void a_bad_list_is_named_and_adds_nothing(void **state)
{
	static const char *const cases[][2] = {
		{ "", "bad.json, line 1" }, { "[\n{'EventName': }]", "bad.json, line 2" },
		{ "\xff\xfe[", "UTF-8" }, { "{'a': 1}", "has no events" },
		{ "[{'EventName': 'a', 'EventCode': 1}, {'EventName': 'B'}]",
		  "b has no EventCode" },
		{ "[{'EventName': 'a', 'EventCode': '3c'}]", "bad EventCode for a" },
		{ "[{'EventName': 'a', 'EventCode': 1, 'UMask': -1}]", "bad UMask" },
		{ "[{'EventName': 'a', 'EventCode': 1.5}]", "bad EventCode" },
		{ "[{'EventName': 'a', 'EventCode': 1, 'Counter': '0-3'}]", "bad Counter" },
	};

	for (size_t i = 0; i < PMUCTL_NR(cases); i++) {
		save("bad.json", cases[i][0]);
		expect_failure(load(INTEL, "bad.json"), cases[i][1]);
		assert_int_equal(catalog.db.nr, 0);
	}
	expect_failure(load(INTEL, "absent"), "cannot open the event list absent");
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	return remove(path);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_intel_list_gives_codes_and_counters),
		cmocka_unit_test(a_list_reads_the_same_however_it_was_saved),
		cmocka_unit_test(the_case_of_keys_does_not_matter),
		cmocka_unit_test(a_null_in_a_list_is_no_zero),
		cmocka_unit_test(a_list_gives_back_any_values_put_in_it),
		cmocka_unit_test(arm_lists_come_in_three_forms),
		cmocka_unit_test(on_a_hybrid_a_list_says_which_core_has_what),
		cmocka_unit_test(a_bad_list_is_named_and_adds_nothing),
	};
	int failed;

	if (!mkdtemp(folder) || chdir(folder))
		return EXIT_FAILURE;
	failed = RUN_TESTS(tests);
	pmuctl_db_truncate(&catalog.db, 0);
	return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) || failed;
}
