// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "measure/device.h"
#include "measure/refusal.h"
#include "util/memory.h"
#include "util/proc.h"

#define WATCHDOG_OFF "sysctl kernel.nmi_watchdog=0"

char *refusal_explain_holders(const int32_t *holders, size_t room)
{
	char *line, name[PROC_NAME_SIZE];
	size_t size, nr = 0;
	FILE *out = check_memory(open_memstream(&line, &size));

	fputs(pmuctl_reason_text(PMUCTL_REASON_PERF_BUSY), out);
	for (; nr < room && holders[nr]; nr++) {
		fprintf(out, "%s pid %d", nr ? "," : " for", holders[nr]);
		if (proc_is_ours() && proc_read_name(holders[nr], name))
			fprintf(out, " (%s)", name);
	}
	if (nr == PMUCTL_MAX_HOLDERS)
		fputs(" and perhaps more", out);
	fputs(nr ? "; stop that, or wait for it to end" :
		   "; stop perf, or the KVM guest or BPF tool that uses it", out);
	return check_memory(fclose(out) ? NULL : line);
}

static char *explain_watchdog(int error)
{
	const char *cause = pmuctl_reason_text(PMUCTL_REASON_WATCHDOG_BUSY);

	if (!error)
		return format_string("%s; run as root, or: " WATCHDOG_OFF, cause);
	return format_string("%s, and could not be parked (%s); as root, run: " WATCHDOG_OFF,
			     cause, strerror(error));
}

static char *next_step(const struct pmuctl_refusal *refusal, const struct pmuctl_event *event)
{
	static const char *const fixed[] = {
		[PMUCTL_REASON_NO_SAMPLING] = "use 'pmuctl stat', or sample cpu-clock",
		[PMUCTL_REASON_NO_MEMORY] = "free some, or use smaller rings or fewer events",
		[PMUCTL_REASON_CPUS_DENIED] = "name a command or a process, or " AS_ROOT,
		[PMUCTL_REASON_TASK_DENIED] = "choose one of your own, or " AS_ROOT,
		[PMUCTL_REASON_NO_TASK] = "check its number with ps",
		[PMUCTL_REASON_NO_HOOK] = "use a kernel with tracepoints and kprobes",
		[PMUCTL_REASON_BAD_CGROUP] = "check that it still exists",
		[PMUCTL_REASON_NOT_BY_CGROUP] = "give it an empty name in -G, or a run of its own",
	};
	const char *advice = pmuctl_event_advice(refusal->reason, event);
	unsigned long long detail = refusal->detail;

	if (advice)
		return copy_string(advice);
	switch (refusal->reason) {
	case PMUCTL_REASON_EVENT_LIMIT:
	case PMUCTL_REASON_TASK_LIMIT:
		return format_string("name from 1 to %llu", detail);
	case PMUCTL_REASON_SHORT_PERIOD:
		return format_string("use -c %llu or more", detail);
	case PMUCTL_REASON_LONG_PERIOD:
		return format_string("use -c %llu or less", detail);
	case PMUCTL_REASON_BAD_FREQUENCY:
		return format_string("use -F %llu or less", detail);
	case PMUCTL_REASON_BAD_ROTATION:
		return format_string("the nearest that will do is --rotate %.10g",
				     (double)detail / 1000);
	case PMUCTL_REASON_BAD_INTERVAL:
		return format_string("the nearest that will do is -I %.10g", (double)detail / 1e6);
	case PMUCTL_REASON_BAD_RING:
		return format_string("use -m %llu or less", detail);
	case PMUCTL_REASON_SMALL_RING:
		return format_string("use -m %llu or more", detail);
	case PMUCTL_REASON_BAD_DEPTH:
		return format_string("use --call-graph fp,%llu or less", detail);
	case PMUCTL_REASON_BAD_STACK_SIZE:
		return format_string("use --call-graph dwarf,%llu or less", detail);
	case PMUCTL_REASON_RING_MEMORY:
		return format_string("lower -m (the limit is %llu KiB; 'ulimit -l' can raise it to half of memory)",
				     detail / 1024);
	case PMUCTL_REASON_BUSY_TASK:
	case PMUCTL_REASON_CROWDED_TASK:
		return format_string("the limit is %llu, so end another measurement of it, or %s",
				     detail, AS_ROOT);
	case PMUCTL_REASON_MONITOR_LIMIT:
		return format_string("the limit is %llu, so end another measurement, or have the module's parameter user_monitors raised",
				     detail);
	case PMUCTL_REASON_MEMORY_LIMIT:
		return format_string("the limit is %llu MiB, so use fewer events or CPUs, or have the module's parameter user_memory_mib raised",
				     detail >> 20);
	case PMUCTL_REASON_CLAIM_FAILED:
		return format_string("it met '%s', so try again", strerror((int)detail));
	default:
		if (refusal->reason < ARRAY_SIZE(fixed) && fixed[refusal->reason])
			return copy_string(fixed[refusal->reason]);
		return format_string("use the utility that came with the module");
	}
}

const char *refusal_absence(uint32_t reason)
{
	if (reason == PMUCTL_REASON_NO_PMU)
		return NO_PMU_CAUSE;
	return reason == PMUCTL_REASON_NOT_COUNTING ? pmuctl_reason_text(reason) : NULL;
}

char *refusal_explain_event(const struct pmuctl_refusal *refusal, const char *subject,
			    const struct pmuctl_event *event)
{
	int32_t holder = (int32_t)refusal->detail;
	char *step, *line;

	switch (refusal->reason) {
	case PMUCTL_REASON_PERF_BUSY:
		return refusal_explain_holders(&holder, 1);
	case PMUCTL_REASON_WATCHDOG_BUSY:
		return explain_watchdog((int)refusal->detail);
	case PMUCTL_REASON_FIRMWARE_BUSY:
		return format_string("%s of CPU %llu, or a tool that writes their registers does; stop that tool, or turn off power and utilization monitoring in the firmware's setup",
				     pmuctl_reason_text(refusal->reason),
				     (unsigned long long)refusal->detail);
	case PMUCTL_REASON_BAD_CPU:
		return format_string("CPU %llu is absent or offline; choose from /sys/devices/system/cpu/online",
				     (unsigned long long)refusal->detail);
	case PMUCTL_REASON_NO_PMU:
	case PMUCTL_REASON_NOT_COUNTING:
		return format_string("%s%s%s; use software events such as cpu-clock",
				     subject ? subject : "", subject ? " is not supported: " : "",
				     refusal_absence(refusal->reason));
	case PMUCTL_REASON_FOREIGN_CPU:
		return format_string("%s: its PMU does not serve CPU %llu; give -C only the CPUs that 'pmuctl info' shows for it",
				     subject, (unsigned long long)refusal->detail);
	case PMUCTL_REASON_NO_EVENT:
		return format_string("%s is not supported by this CPU; see 'pmuctl list'", subject);
	default:
		step = next_step(refusal, event);
		line = format_string("%s%s%s; %s", subject ? subject : "", subject ? ": " : "",
				     pmuctl_reason_text(refusal->reason), step);
		free(step);
		return line;
	}
}

char *refusal_explain(const struct pmuctl_refusal *refusal, const char *subject)
{
	return refusal_explain_event(refusal, subject, &(struct pmuctl_event){});
}

void notice_incomplete(bool whole_cpus)
{
	if (whole_cpus)
		notice("the result is incomplete, as a CPU had no PMU or was plugged in meanwhile; see 'pmuctl info', and measure again");
	else
		notice("the result is incomplete, as a task gained privilege, turned non-dumpable, could not be followed for lack of memory, or ran on a CPU with no PMU; run as root, and see 'pmuctl info'");
}
