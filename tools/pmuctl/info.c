// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "measure/device.h"
#include "measure/refusal.h"
#include "measure/resolve.h"
#include "util/memory.h"
#include "util/options.h"
#include "util/text.h"

static const char usage[] =
	"usage: pmuctl info\n\n"
	"Shows the module, its PMUs, how they are held, and what stands in the way.\n";

static void print_limits(const struct pmuctl_info *info)
{
	printf("limits      a monitor: %u events, %u tasks, %u CPUs, %u pages a ring\n",
	       info->max_events, info->max_tasks, info->max_cpus, info->max_ring_pages);
	printf("            samples: %u a second on a CPU, %u calls deep, %u bytes of stack\n",
	       info->max_sample_rate, info->max_chain_depth, info->max_user_stack);
	printf("            a task: %u unprivileged monitors, with %u events in all\n",
	       info->max_task_monitors, info->max_task_events);
	fputs("            you: ", stdout);
	if (info->max_monitors != UINT32_MAX)
		printf("%u monitors, ", info->max_monitors);
	printf("%llu KiB of rings, %llu MiB of other kernel memory\n", info->max_ring_memory >> 10,
	       info->max_memory >> 20);
}

static void print_module(const struct pmuctl_info *info)
{
	printf("module      %s, ABI %u\n", info->version, info->abi_version);
	if (strcmp(info->version, PMUCTL_VERSION) != 0)
		puts("utility     " PMUCTL_VERSION ", which works with it, less what either lacks");
	printf("access      %s\n", info->rights & PMUCTL_RIGHT_KERNEL ?
	       "user and kernel mode, any task, whole CPUs" :
	       "user mode of your own tasks; more needs root or CAP_PERFMON");
	if (info->features & PMUCTL_FEATURE_DIRECT)
		printf("reads       %s\n", info->rights & PMUCTL_RIGHT_DIRECT ?
		       "a thread may read its own counters with no system call" :
		       "by system call; direct ones need CAP_PERFMON, or the parameter direct_reads");
	print_limits(info);
	if (!(info->features & PMUCTL_FEATURE_TASKS))
		puts("missing     tasks: this kernel lacks the scheduler's tracepoints");
	if (!(info->features & PMUCTL_FEATURE_SIDEBAND))
		puts("missing     recording: this kernel lacks the tracepoints of tasks");
	else if (!(info->features & PMUCTL_FEATURE_MAPS))
		puts("missing     names of code that is mapped during a recording: this kernel lacks kprobes");
	if (!(info->features & PMUCTL_FEATURE_HOTPLUG))
		puts("missing     hotplug: this kernel takes no CPU offline; nothing else needs that");
	if (!(info->features & PMUCTL_FEATURE_CGROUPS))
		puts("missing     cgroups: this kernel lacks them, or their tracepoints");
	if (info->status & PMUCTL_STATUS_WATCHDOG_PARKED)
		puts("parked      the NMI watchdog, until the counters are given back");
}

static void print_state(const struct pmuctl_pmu_info *pmu)
{
	fputs("  state     ", stdout);
	if (pmu->obstacle.reason == PMUCTL_REASON_WATCHDOG_BUSY && !geteuid()) {
		printf("%s; stat and record will park it",
		       pmuctl_reason_text(pmu->obstacle.reason));
	} else if (pmu->obstacle.reason) {
		char *explanation = pmu->obstacle.reason == PMUCTL_REASON_PERF_BUSY ?
			refusal_explain_holders(pmu->holders, PMUCTL_MAX_HOLDERS) :
			refusal_explain(&pmu->obstacle, NULL);

		text_print(stdout, explanation, "");
		free(explanation);
	} else if (pmu->nr_monitors) {
		printf("held for %u monitor%s", pmu->nr_monitors, pmu->nr_monitors > 1 ? "s" : "");
	} else {
		fputs("free", stdout);
	}
	putchar('\n');
}

static void print_terms(const struct pmuctl_machine *machine, uint32_t id)
{
	pmuctl_for_each_known(pmu, machine) {
		if (pmu->id != id || !pmu->fields.nr)
			continue;
		fputs("  terms     ", stdout);
		for (size_t i = 0; i < pmu->fields.nr; i++) {
			int width = __builtin_popcountll(pmuctl_field_most(&pmu->fields.all[i]));

			fputs(i ? ", " : "", stdout);
			text_print(stdout, pmu->fields.all[i].name, "");
			if (width > 1)
				printf(" (%d bits)", width);
		}
		putchar('\n');
	}
}

static void print_pmu(const struct pmuctl_machine *machine, const struct pmuctl_pmu_info *pmu,
		      const struct cpus *cpus)
{
	static const char *const scopes[] = {
		"CPU", "core", "cluster", "die", "package", "system",
	};

	putchar('\n');
	text_print(stdout, pmu->name, "");
	fputs("\n  CPUs      ", stdout);
	cpus_print(stdout, cpus);
	putchar('\n');

	if (pmu->flags & PMUCTL_PMU_SOFTWARE) {
		puts("  counters  none needed\n  sampling  of clocks, by timer");
	} else if (!pmu->nr_general && !pmu->nr_fixed && pmu->scope != PMUCTL_SCOPE_CPU) {
		puts("  counters  none needed");
	} else {
		printf("  counters  %u general (%u bits)", pmu->nr_general, pmu->general_width);
		if (pmu->nr_fixed)
			printf(", %u fixed (%u bits)", pmu->nr_fixed, pmu->fixed_width);
		printf("\n  sampling  %s\n",
		       pmu->flags & PMUCTL_PMU_INTERRUPTS ? "by interrupt" : "no");
	}
	if (pmu->scope != PMUCTL_SCOPE_CPU)
		printf("  scope     one count for each %s\n",
		       pmu->scope < ARRAY_SIZE(scopes) ? scopes[pmu->scope] : "group of CPUs");
	print_terms(machine, pmu->id);
	if (*pmu->method) {
		fputs("  held by   ", stdout);
		text_print(stdout, pmu->method, "");
		puts(", while a monitor needs it");
	}
	print_state(pmu);
}

int info_main(int argc, char **argv)
{
	static const struct option options[] = { HELP_OPTION, {} };
	struct pmuctl_pmu_info pmu = {};
	struct device device;
	struct cpus cpus;

	next_option(argc, argv, options, usage);
	expect_no_operands(argc, argv);

	device_open(&device);
	print_module(&device.info);
	if (!device_has_core_pmu(&device))
		puts("missing     counters: " NO_PMU_CAUSE "; use the software events");
	while (device_next_pmu(&device, &pmu, &cpus))
		print_pmu(&resolve_catalog(&device)->machine, &pmu, &cpus);
	pmuctl_close(device.monitor);
	return EXIT_SUCCESS;
}
