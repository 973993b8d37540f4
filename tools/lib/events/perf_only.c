// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <unistd.h>

#include "events/perf_only.h"
#include "events/words.h"

/* A table ends with an empty one. */
struct ability {
	const char *names;
	const char *phrase;
};

static const char *find(const struct ability *table, const char *name)
{
	while (table->names && !pmuctl_is_among(name, table->names))
		table++;
	return table->phrase;
}

const char *pmuctl_perf_only_modifier(char letter)
{
	switch (letter) {
	case 'p':
	case 'P':
		return "precise sampling";
	case 'I':
		return "leaving out idle time";
	case 'S':
		return "reading a group at each sample";
	case 'b':
		return "counting through BPF";
	case 'R':
		return "measuring retirement latency";
	default:
		return NULL;
	}
}

const char *pmuctl_perf_only_term(const char *key)
{
	static const struct ability terms[] = {
		{ "branch_type", "taking branch records" },
		{ "ldlat frontend precise", "precise sampling" },
		{ "offcore_rsp snoop_rsp config2 config3", "this CPU's extra event register" },
		{ "in_tx in_tx_cp", "counting in transactions" },
		{ "threshold*", "counting above a threshold" },
		{ "aux-*", "hardware tracing" },
		{ "call-graph stack-size max-stack time inherit no-inherit overwrite no-overwrite nr percore metric-id long rdpmc",
		  "setting this for one event" },
		{}
	};

	return find(terms, key);
}

const char *pmuctl_perf_only_event(const char *name)
{
	static const struct ability events[] = {
		{ "unc_*", "counting uncore events" },
		{ "mem-loads* mem-stores mem_trans_retired.load_latency_gt*", "precise sampling" },
		{ "topdown-*", "reading top-down from its register" },
		{ "minor-faults major-faults alignment-faults emulation-faults cgroup-switches dummy bpf-output",
		  "this software event" },
		{ "duration_time user_time system_time", "showing a time as an event" },
		{ "mem:*", "counting at a breakpoint" },
		{ "sched:* syscalls:* raw_syscalls:* block:* irq:* kmem:* net:* power:* timer:* kvm:* ext4:* xfs:* signal:* probe* sdt_*",
		  "counting tracepoints" },
		{}
	};

	return find(events, name);
}

const char *pmuctl_perf_only_pmu(const char *name)
{
	static const struct ability pmus[] = {
		{ "uncore* amd_l3 amd_df amd_umc* amd_iommu* arm_cmn* arm_dsu* arm_dmc* hisi_* smmuv3*",
		  "counting uncore events" },
		{ "ibs_* arm_spe*", "precise sampling" },
		{ "intel_pt intel_bts cs_etm", "hardware tracing" },
		{}
	};
	const char *phrase = find(pmus, name);
	char path[2 * PMUCTL_WORD_SIZE];

	snprintf(path, sizeof(path), "/sys/bus/event_source/devices/%s/type", name);
	return phrase || access(path, F_OK) ? phrase : "this PMU of the kernel's";
}
