// SPDX-License-Identifier: MIT
#include "libpmuctl.h"

static const char *const texts[] = {
	[PMUCTL_REASON_NONE]		= "no reason was given",
	[PMUCTL_REASON_MALFORMED]	= "the request has an unknown flag, type or field",
	[PMUCTL_REASON_CONFIGURED]	= "the monitor is configured already",
	[PMUCTL_REASON_NOT_FOR_TASKS]	= "the monitor is not configured for tasks",
	[PMUCTL_REASON_EVENT_LIMIT]	= "there are no events, or too many",
	[PMUCTL_REASON_TASK_LIMIT]	= "there are no tasks, or too many",
	[PMUCTL_REASON_NO_CPUS]		= "the set of CPUs is empty",
	[PMUCTL_REASON_BAD_CPU]		= "a CPU is absent or offline",
	[PMUCTL_REASON_NO_PMU]		= "no PMU takes this type of event",
	[PMUCTL_REASON_NO_EVENT]	= "the PMU does not have this event",
	[PMUCTL_REASON_BAD_CONFIG]	= "the PMU does not allow this encoding",
	[PMUCTL_REASON_BAD_MODE]	= "the event cannot be limited to these modes",
	[PMUCTL_REASON_NO_SAMPLING]	= "the event can be counted, but not sampled",
	[PMUCTL_REASON_SHORT_PERIOD]	= "the period is too short",
	[PMUCTL_REASON_LONG_PERIOD]	= "the period is too long",
	[PMUCTL_REASON_BAD_FREQUENCY]	= "the frequency is zero or too high",
	[PMUCTL_REASON_MIXED_GROUP]	= "the group spans two hardware PMUs",
	[PMUCTL_REASON_LARGE_GROUP]	= "the group needs more counters than the PMU has",
	[PMUCTL_REASON_BAD_RING]	= "the ring is too large, or not a power of two",
	[PMUCTL_REASON_BAD_WATERMARK]	= "the watermark is above half of the ring",
	[PMUCTL_REASON_RING_MEMORY]	= "the rings exceed the limit on locked memory",
	[PMUCTL_REASON_NO_MEMORY]	= "the kernel is out of memory",
	[PMUCTL_REASON_KERNEL_DENIED]	= "no permission to measure kernel mode",
	[PMUCTL_REASON_CPUS_DENIED]	= "no permission to measure whole CPUs",
	[PMUCTL_REASON_TASK_DENIED]	= "no permission to measure this task",
	[PMUCTL_REASON_LOCKDOWN]	= "lockdown forbids samples of the kernel",
	[PMUCTL_REASON_NO_TASK]		= "there is no such task",
	[PMUCTL_REASON_PERF_BUSY]	= "the PMU is busy: perf is using the counters",
	[PMUCTL_REASON_CLAIM_FAILED]	= "the driver could not claim the PMU",
	[PMUCTL_REASON_NO_HOOK]		= "the kernel lacks or blocks a needed hook",
	[PMUCTL_REASON_BUSY_TASK]	= "too many events follow the task already",
	[PMUCTL_REASON_WATCHDOG_BUSY]	= "the NMI watchdog holds the counters",
	[PMUCTL_REASON_FIRMWARE_BUSY]	= "the PMU is busy: firmware holds the counters",
	[PMUCTL_REASON_NOT_COUNTING]	= "this machine offers counters that do not count",
	[PMUCTL_REASON_UNKNOWN_MODEL]	= "the driver does not know this CPU's own events",
	[PMUCTL_REASON_SHARED_DENIED]	= "no permission to measure what other tasks share",
	[PMUCTL_REASON_FOREIGN_CPU]	= "the PMU does not serve one of the chosen CPUs",
	[PMUCTL_REASON_BAD_CGROUP]	= "the cgroup is not a directory of cgroup v2",
	[PMUCTL_REASON_NOT_BY_CGROUP]	= "what several CPUs share cannot be counted for a cgroup",
	[PMUCTL_REASON_BAD_ROTATION]	= "the turns are too short or too long",
	[PMUCTL_REASON_BAD_DEPTH]	= "the call chains are too deep",
	[PMUCTL_REASON_BAD_REGISTERS]	= "the set of registers is empty, or not this machine's",
	[PMUCTL_REASON_BAD_STACK_SIZE]	= "the stack copy is too large, or not a multiple of 8",
	[PMUCTL_REASON_SMALL_RING]	= "the ring is too small for one sample or reading",
	[PMUCTL_REASON_BAD_INTERVAL]	= "the intervals are too short or too long",
	[PMUCTL_REASON_DIRECT_DENIED]	= "no permission to read counters directly",
	[PMUCTL_REASON_NOT_DIRECT]	= "these events cannot be read directly on this machine",
	[PMUCTL_REASON_ONE_THREAD]	= "a monitor with direct reads follows only one thread",
	[PMUCTL_REASON_MONITOR_LIMIT]	= "the user has too many monitors",
	[PMUCTL_REASON_MEMORY_LIMIT]	= "the user's monitors would take too much kernel memory",
	[PMUCTL_REASON_CROWDED_TASK]	= "too many monitors follow the task already",
};

const char *pmuctl_reason_text(uint32_t reason)
{
	if (reason >= sizeof(texts) / sizeof(texts[0]) || !texts[reason])
		return "the reason is newer than this library";
	return texts[reason];
}
