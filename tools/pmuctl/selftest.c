// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "selftest/checks.h"
#include "selftest/gauge.h"
#include "selftest/loop.h"
#include "selftest/peer.h"
#include "util/options.h"

static const char usage[] =
	"usage: pmuctl selftest [OPTION]\n\n"
	"Checks every counter of each kind of core against loops with known counts, and then\n"
	"overflow, sampling, task switching, and that perf gets the counters back. The status\n"
	"is 1 if a check fails. The report is fit for a bug tracker.\n\n"
	"  -j, --json            print it as JSON\n";

/* Returns the first of them that the caller may run on, or -1. */
static int move_to_one_of(const struct cpus *cpus)
{
	for (unsigned int cpu = 0; cpu < CPUS_MAX; cpu++) {
		cpu_set_t one[CPUS_MAX / CPU_SETSIZE] = {};

		if (!cpus_have(cpus, cpu))
			continue;
		CPU_SET_S(cpu, sizeof(one), one);
		if (!sched_setaffinity(0, sizeof(one), one))
			return (int)cpu;
	}
	return -1;
}

static void refresh(struct subject *subject)
{
	subject->pmu.cpus = 0;
	device_expect(pmuctl_get_pmu(subject->device->monitor, &subject->pmu), "ask for the PMU");
}

static int64_t ask_perf(const struct subject *subject)
{
	return peer_count_loop(subject->pmu.name, subject->cpu, subject->best.event.config,
			       LOOP_TURNS);
}

static void compare_with_perf(const struct subject *subject)
{
	int64_t theirs = ask_perf(subject);
	struct gauge gauge;
	int nr_tries = 0;
	uint64_t ours;
	bool agrees;

	if (theirs < 0) {
		findings_add(subject->findings, SKIPPED, "perf", "perf_event does not count here: %s",
			     strerror((int)-theirs));
		return;
	}
	do {
		gauge_open(&gauge, &subject->best.event, 1);
		ours = gauge_count_loop(&gauge, LOOP_TURNS);
		gauge_close(&gauge);
		theirs = ask_perf(subject);
		agrees = is_near((double)ours, (double)theirs, subject->best.tolerance);
	} while (!agrees && ++nr_tries < NR_TRIES);
	if (theirs < 0)
		findings_add(subject->findings, FAILED, "perf", "perf_event has ceased to count: %s",
			     strerror((int)-theirs));
	else
		findings_add(subject->findings, agrees ? PASSED : FAILED, "perf",
			     "%" PRIu64 " %s; %" PRId64 " by perf_event", ours, subject->best.name,
			     theirs);
}

static void check_hand_back(struct subject *subject, const struct pmuctl_pmu_info *before,
			    bool perf_counted)
{
	refresh(subject);
	if (before->nr_monitors)
		findings_add(subject->findings, SKIPPED, "hand-back",
			     "other monitors hold the PMU");
	else if (subject->pmu.nr_monitors)
		findings_add(subject->findings, FAILED, "hand-back", "the PMU is still held");
	else if (perf_counted && ask_perf(subject) <= 0)
		findings_add(subject->findings, FAILED, "hand-back", "perf_event no longer counts");
	else
		findings_add(subject->findings, PASSED, "hand-back", "the PMU is free%s",
			     perf_counted ? ", and perf_event counts as before" : "");
}

/* Returns false if there is nothing to count with. The first claim may find that out. */
static bool hold(struct subject *subject, struct gauge *gauge)
{
	while (find_yardstick(subject, 0, &subject->best)) {
		if (gauge_try_open(gauge, &subject->best.event, 1))
			return true;
		if (!device_check_event(subject->device, subject->best.event))
			break;
	}
	return false;
}

static void check_pmu(struct subject *subject)
{
	const struct pmuctl_pmu_info before = subject->pmu;
	struct gauge holder;
	bool perf_counted;

	if (subject->cpu < 0) {
		findings_add(subject->findings, SKIPPED, "counters",
			     "its CPUs are offline, or outside this process's cpuset");
		return;
	}
	perf_counted = find_yardstick(subject, 0, &subject->best) && ask_perf(subject) > 0;
	/* One claim for all the checks, by a monitor that is never started. */
	if (!hold(subject, &holder)) {
		findings_add(subject->findings, FAILED, "counters", "none of them counts");
		return;
	}
	refresh(subject);
	check_counters(subject);
	check_sampling(subject);
	check_switching(subject);
	gauge_close(&holder);
	check_hand_back(subject, &before, perf_counted);
	compare_with_perf(subject);
}

int selftest_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "json", no_argument, NULL, 'j' }, HELP_OPTION, {}
	};
	struct pmuctl_pmu_info pmu = {};
	struct findings findings;
	bool is_json = false;
	struct device device;
	struct cpus cpus;

	while (next_option(argc, argv, options, usage) == 'j')
		is_json = true;
	expect_no_operands(argc, argv);

	device_open(&device);
	if (!device_has_core_pmu(&device))
		fail(NO_PMU_CAUSE "; in a virtual machine, have the host pass one on");
	findings_begin(&findings, &device, is_json);
	while (device_next_pmu(&device, &pmu, &cpus)) {
		struct subject subject = { &findings, &device, pmu };

		if (!(pmu.flags & PMUCTL_PMU_CORE))
			continue;
		subject.cpu = move_to_one_of(&cpus);
		findings_begin_pmu(&findings, &pmu, subject.cpu);
		check_pmu(&subject);
	}
	findings_end(&findings);
	pmuctl_close(device.monitor);
	return findings.nr[FAILED] || !findings.nr[PASSED] ? EXIT_FAILURE : EXIT_SUCCESS;
}
