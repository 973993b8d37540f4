// SPDX-License-Identifier: GPL-2.0-only
/*
 * Every event of some CPUs, against the register values that libpfm4 gives. It takes one
 * CPU for a process's life, so each test has a process of its own.
 */
#include <dlfcn.h>
#include <perfmon/pfmlib.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "events/failure.h"
#include "events/pfm.h"
#include "machines.h"
#include "unit.h"

#ifdef __aarch64__
#define CPUS		{ "arm_ac57", ARM }, { "arm_n1", ARM }, { "arm_n2", ARM }
#define DRIVER_BITS	0xf8000000ULL
#define COUNTS_USER(code)	(!((code) & 1 << 30))
#define COUNTS_KERNEL(code)	(!((code) & 1U << 31))
#else
#define CPUS		{ "skl", INTEL }, { "icx", INTEL }, { "spr", INTEL }, \
			{ "amd64_fam17h_zen2", AMD }, { "amd64_fam19h_zen4", AMD }
#define DRIVER_BITS	0x530000ULL
#define COUNTS_USER(code)	(!!((code) & 1 << 16))
#define COUNTS_KERNEL(code)	(!!((code) & 1 << 17))
#endif

/* In the child, where cmocka cannot be used. */
#define REQUIRE(text, condition) require(text, #condition, condition)

static struct pmuctl_catalog catalog;
static unsigned int nr_equal, nr_refused;

static void require(const char *text, const char *what, bool holds)
{
	if (holds)
		return;
	fprintf(stderr, "# %s: not %s (%s)\n", text, what, pmuctl_failure());
	_exit(EXIT_FAILURE);
}

static void compare(const char *text)
{
	typeof(pfm_get_os_event_encoding) *encode =
		dlsym(dlopen("libpfm.so.4", RTLD_NOW), "pfm_get_os_event_encoding");
	uint64_t codes[4] = {};
	pfm_pmu_encode_arg_t argument = { codes, .count = 4, .size = sizeof(argument) };
	int theirs = encode(text, PFM_PLM0 | PFM_PLM3, PFM_OS_NONE, &argument);
	struct pmuctl_specs list = {};
	int ours = read_events(&catalog, text, &list);
	const struct pmuctl_event *event;

	if (theirs || ours) {
		REQUIRE(text, ours && (theirs || strstr(pmuctl_failure(), "precise sampling") ||
				       strstr(pmuctl_failure(), "could be a modifier")));
		nr_refused += !theirs;
		return;
	}
	event = &list.specs->event;
	REQUIRE(text, event->type == PMUCTL_TYPE_RAW);
	REQUIRE(text, (event->config & ~DRIVER_BITS) == (codes[0] & ~DRIVER_BITS));
	REQUIRE(text, event->config1 == codes[1]);
	REQUIRE(text, !(event->flags & PMUCTL_EVENT_NO_USER) == COUNTS_USER(codes[0]));
	REQUIRE(text, !(event->flags & PMUCTL_EVENT_NO_KERNEL) == COUNTS_KERNEL(codes[0]));
	REQUIRE(text, !(event->flags & PMUCTL_GROUP_FLAGS));
	pmuctl_specs_truncate(&list, 0);
	nr_equal++;
}

static void compare_spellings(void *context, const char *name, const char *description)
{
	static const char *const endings[] = { "", ":u", ":k", ":c=2:i", ":k=1:c=1:e", ":c=1:u" };
	static unsigned int turn;
	char text[2 * PMUCTL_WORD_SIZE];

	compare(name);
	snprintf(text, sizeof(text), "%s", name);
	for (char *at = text; *at; at++)
		*at = (char)(*at == '.' ? ':' : *at >= 'a' && *at <= 'z' ? *at - 'a' + 'A' : *at);
	snprintf(text + strlen(name), PMUCTL_WORD_SIZE, "%s", endings[turn++ % PMUCTL_NR(endings)]);
	compare(text);
}

static void compare_all(const char *cpu)
{
	pmuctl_pfm_visit(compare_spellings, NULL);
	printf("# %s: %u event strings equal libpfm4's, and %u are refused\n", cpu, nr_equal,
	       nr_refused);
	REQUIRE(cpu, nr_equal >= 100 && nr_refused < nr_equal / 10);
}

static void in_child(const char *cpu, enum machine machine, void (*run)(const char *cpu))
{
	int status;
	pid_t child;

	fflush(stdout);
	child = fork();
	if (!child) {
		setenv("LIBPFM_FORCE_PMU", cpu, 1);
		catalog.machine = machines[machine];
		run(cpu);
		fflush(stdout);
		_exit(EXIT_SUCCESS);
	}
	assert_int_equal(waitpid(child, &status, 0), child);
	assert_int_equal(status, 0);
}

static void vendor_events_have_the_encodings_of_libpfm(void **state)
{
	static const struct {
		const char *name;
		enum machine machine;
	} cpus[] = { CPUS };

	for (size_t i = 0; i < PMUCTL_NR(cpus); i++)
		in_child(cpus[i].name, cpus[i].machine, compare_all);
}

#ifdef __x86_64__
static void make_mistakes(const char *cpu)
{
	static const char *const cases[][2] = {
		{ "uops_isued.any", "did you mean 'uops_issued.any'?" },
		{ "UOPS_ISSUED:ANNY", "did you mean 'uops_issued.any'?" },
		{ "cycle_activity", "missing unit mask; did you mean 'cycle_activity." },
		{ "uops_issued:any:c=256", "attribute value" }, { "uops_issued:any:mh", "G or H" },
		{ "uops_isued.any/inv/", "did you mean 'uops_issued.any'?" },
		{ "uops_issued:any:pp", "precise sampling" },
		{ "mem_trans_retired.load_latency_gt_512", "precise sampling" },
		{ "uops_issued:any:k=0", "no mode left" },
		{ "l2_lines_in:e", "could be a modifier or a unit mask" },
	};

	for (size_t i = 0; i < PMUCTL_NR(cases); i++)
		REQUIRE(cases[i][0], read_events(&catalog, cases[i][0], &(struct pmuctl_specs){}) &&
			strstr(pmuctl_failure(), cases[i][1]));
	catalog.machine = machines[HYBRID];
	REQUIRE(cpu, read_events(&catalog, "uops_issued.any", &(struct pmuctl_specs){}) &&
		strstr(pmuctl_failure(), "which kind of core"));
}

static void mistakes_in_vendor_events_are_named(void **state)
{
	in_child("hsw", INTEL, make_mistakes);
}

static void compare_modes(const char *cpu)
{
	static const char *const cases[][2] = {
		{ "u=1", "u" }, { "u=1:k=0", "u" }, { "u:c=1", "u" }, { "k=1", "k" },
		{ "u=1:k=1", "uk" }, { "c=1", "GH" }, { "g", "G" }, { "u=1:G", "uG" },
	};
	const char *event = strcmp(cpu, "icx") ? "RETIRED_INSTRUCTIONS" : "INST_RETIRED:ANY_P";
	struct pmuctl_specs list = {};
	char text[PMUCTL_WORD_SIZE];

	for (size_t i = 0; i < PMUCTL_NR(cases); i++) {
		snprintf(text, sizeof(text), "%s:%s,cycles:%s", event, cases[i][0], cases[i][1]);
		REQUIRE(text, !read_events(&catalog, text, &list));
		REQUIRE(text, list.specs[0].event.flags == list.specs[1].event.flags);
		pmuctl_specs_truncate(&list, 0);
	}
	snprintf(text, sizeof(text), "%s:g=1", event);
	REQUIRE(text, read_events(&catalog, text, &list) && strstr(pmuctl_failure(), "G or H"));
}

static void modes_in_libpfms_spelling_are_those_of_modifiers(void **state)
{
	in_child("icx", INTEL, compare_modes);
	in_child("amd64_fam19h_zen4", AMD, compare_modes);
}
#endif

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(vendor_events_have_the_encodings_of_libpfm),
#ifdef __x86_64__
		cmocka_unit_test(mistakes_in_vendor_events_are_named),
		cmocka_unit_test(modes_in_libpfms_spelling_are_those_of_modifiers),
#endif
	};

	unsetenv("PMUCTL_EVENT_DB");
	return RUN_TESTS(tests);
}
