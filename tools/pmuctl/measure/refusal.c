// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "measure/device.h"
#include "measure/refusal.h"
#include "profile/proc.h"
#include "util/memory.h"

#define AS_ROOT "run as root or with CAP_PERFMON"

static char *explain_busy(pid_t holder)
{
	const char *cause = pmuctl_reason_text(PMUCTL_REASON_PERF_BUSY);
	char name[PROC_NAME_SIZE];

	if (holder && proc_read_name(holder, name))
		return format_string("%s for pid %d (%s); stop that, or wait for it to end",
				     cause, holder, name);
	return format_string("%s; stop perf, or the watchdog (sysctl kernel.nmi_watchdog=0) or KVM guest that uses it",
			     cause);
}

static char *next_step(const struct pmuctl_refusal *refusal)
{
	static const char *const fixed[] = {
		[PMUCTL_REASON_BAD_CONFIG] = "check the number in the CPU's manual",
		[PMUCTL_REASON_BAD_MODE] = "leave out the modifier",
		[PMUCTL_REASON_NO_SAMPLING] = "use 'pmuctl stat', or sample cpu-clock",
		[PMUCTL_REASON_MIXED_GROUP] = "split it",
		[PMUCTL_REASON_LARGE_GROUP] = "split it; 'pmuctl info' shows the counters",
		[PMUCTL_REASON_NO_MEMORY] = "free some, or use smaller rings or fewer events",
		[PMUCTL_REASON_KERNEL_DENIED] = "use :u, or " AS_ROOT,
		[PMUCTL_REASON_CPUS_DENIED] = "name a command or a process, or " AS_ROOT,
		[PMUCTL_REASON_TASK_DENIED] = "choose one of your own, or " AS_ROOT,
		[PMUCTL_REASON_LOCKDOWN] = "use :u",
		[PMUCTL_REASON_NO_TASK] = "check its number with ps",
		[PMUCTL_REASON_NO_HOOK] = "use a kernel with tracepoints and kprobes",
		[PMUCTL_REASON_BUSY_TASK] = "end another measurement of it, or " AS_ROOT,
	};
	unsigned long long detail = refusal->detail;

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
	case PMUCTL_REASON_BAD_RING:
		return format_string("use -m %llu or less", detail);
	case PMUCTL_REASON_RING_MEMORY:
		return format_string("lower -m (the limit is %llu KiB; 'ulimit -l' can raise it to half of memory)",
				     detail / 1024);
	case PMUCTL_REASON_CLAIM_FAILED:
		return format_string("it met '%s', so try again", strerror((int)detail));
	default:
		if (refusal->reason < ARRAY_SIZE(fixed) && fixed[refusal->reason])
			return format_string("%s", fixed[refusal->reason]);
		return format_string("use the utility that came with the module");
	}
}

char *refusal_explain(const struct pmuctl_refusal *refusal, const char *subject)
{
	char *step, *line;

	switch (refusal->reason) {
	case PMUCTL_REASON_PERF_BUSY:
		return explain_busy((pid_t)refusal->detail);
	case PMUCTL_REASON_BAD_CPU:
		return format_string("CPU %llu is absent or offline; choose from /sys/devices/system/cpu/online",
				     (unsigned long long)refusal->detail);
	case PMUCTL_REASON_NO_PMU:
		return format_string("%s is not supported: %s; use software events such as cpu-clock",
				     subject, NO_PMU_CAUSE);
	case PMUCTL_REASON_NO_EVENT:
		return format_string("%s is not supported by this CPU; see 'pmuctl list'", subject);
	default:
		step = next_step(refusal);
		line = format_string("%s%s%s; %s", subject ? subject : "", subject ? ": " : "",
				     pmuctl_reason_text(refusal->reason), step);
		free(step);
		return line;
	}
}
