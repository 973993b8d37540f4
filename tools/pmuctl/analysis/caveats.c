// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>

#include "analysis/caveats.h"
#include "util/memory.h"
#include "util/percent.h"

#define MEMORY_FIELDS	(PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC | PERF_SAMPLE_PHYS_ADDR | \
			 PERF_SAMPLE_DATA_PAGE_SIZE)
#define KNOWN_FIELDS	((PERF_SAMPLE_WEIGHT_STRUCT << 1) - 1)

static const struct {
	uint64_t fields;
	const char *name;
} unsupported[] = {
	{ PERF_SAMPLE_READ, "counts that were read with each sample (:S)" },
	{ PERF_SAMPLE_RAW, "raw data, such as the fields of tracepoints" },
	{ PERF_SAMPLE_BRANCH_STACK, "branch records (-b, -j or --call-graph lbr)" },
	{ MEMORY_FIELDS, "data addresses (-d)" },
	{ PERF_SAMPLE_WEIGHT | PERF_SAMPLE_WEIGHT_STRUCT, "latencies (-W)" },
	{ PERF_SAMPLE_TRANSACTION, "transaction flags" },
	{ PERF_SAMPLE_REGS_INTR, "registers at the interrupt (-I)" },
	{ PERF_SAMPLE_AUX, "samples of a hardware trace" },
	{ PERF_SAMPLE_CGROUP, "the cgroups of samples" },
	{ PERF_SAMPLE_CODE_PAGE_SIZE, "the sizes of code pages" },
	{ ~(uint64_t)KNOWN_FIELDS, "fields of a newer perf" },
};

static const char *const cuts[NR_CHAIN_ENDS] = {
	[CHAIN_TOO_DEEP] = "were cut short at the limit on depth; record with a larger one, as in --call-graph fp,512",
	[CHAIN_NO_FRAME_POINTER] = "were cut short by code without frame pointers; record with --call-graph dwarf, or build with -fno-omit-frame-pointer",
	[CHAIN_SHORT_STACK] = "were cut short where the copy of the stack ended; record a larger one, as in --call-graph dwarf,32768",
	[CHAIN_NO_UNWIND_DATA] = "were cut short by code without unwind data; provide its file or debug file, or record with -g if it has frame pointers",
	[CHAIN_UNREADABLE_STACK] = "were cut short where the stack could not be read, as in exec and exit or past an untouched page; if they are many, try -g",
	[CHAIN_UNKNOWN] = "end in code without names, and may be cut short; provide its debug symbols, or record with --call-graph dwarf",
};

static void add_unsupported(struct words *caveats, const struct recording *recording,
			    const char *name)
{
	words_addf(caveats, "%s has %s, which pmuctl does not support and leaves out; use perf for that",
		   recording->path, name);
}

static void add_fields(struct words *caveats, const struct recording *recording)
{
	uint64_t fields = 0;

	for (size_t i = 0; i < recording->events.nr; i++) {
		const struct perf_event_attr *attr = &recording->events.events[i].attr;

		/* perf adds these to stack copies unasked. */
		fields |= attr->sample_type & ~(chain_is_unwound(attr) ? MEMORY_FIELDS : 0ULL);
	}
	for (size_t i = 0; i < ARRAY_SIZE(unsupported); i++) {
		if (fields & unsupported[i].fields)
			add_unsupported(caveats, recording, unsupported[i].name);
	}
}

void caveats_of_recording(struct words *caveats, const struct recording *recording)
{
	const struct replay *replay = &recording->replay;
	const char *path = recording->path;

	if (recording->is_damaged)
		words_addf(caveats, "%s is damaged or cut short at byte %zu; this shows the part that can be read",
			   path, (size_t)(replay->data.at - recording->file.at) + replay->readable);
	else if (recording->is_unfinished)
		words_addf(caveats, "%s is unfinished: its recorder still runs, was killed or ran out of space; this shows all that was written",
			   path);
	if (!recording->nr_samples)
		words_addf(caveats, "%s has no samples; record for longer, or with a higher -F",
			   path);

	add_fields(caveats, recording);
	if (recording->has_hardware_trace)
		add_unsupported(caveats, recording, "a hardware trace");
	if (recording->nr_guest_samples)
		words_addf(caveats, "%s has %" PRIu64 " samples of virtual machines, which pmuctl cannot name; use perf kvm for that",
			   path, recording->nr_guest_samples);
	if (recording->nr_unknown_records)
		words_addf(caveats, "%s has %" PRIu64 " records of unknown kinds, which are left out; it is damaged, or from a newer perf",
			   path, recording->nr_unknown_records);
}

static void add_cuts(struct words *caveats, const struct event_profile *event)
{
	for (enum chain_end end = CHAIN_WHOLE + 1; end < NR_CHAIN_ENDS; end++) {
		if (event->nr_by_end[end])
			words_addf(caveats, "%.2f%% of the chains of %s (%" PRIu64 " of %" PRIu64 ") %s",
				   percent_of(event->nr_by_end[end], event->nr_samples),
				   event->name, event->nr_by_end[end], event->nr_samples,
				   cuts[end]);
	}
}

static void add_gaps(struct words *caveats, const struct event_profile *event,
		     const struct perf_event_attr *attr)
{
	if (!event->nr_total)
		words_addf(caveats, "%s has no samples; record for longer, or with a shorter period",
			   event->name);
	else if (event->has_chains && attr->exclude_callchain_user && !attr->exclude_user &&
		 !chain_is_unwound(attr))
		words_addf(caveats, "the chains of %s have no callers in user mode, so its children are too small; record with -g alone",
			   event->name);
}

void caveats_of_profile(struct words *caveats, const struct profile *profile)
{
	const struct recording *recording = profile->machine.recording;
	uint64_t nr_samples = 0, nr_lost = 0;

	for (size_t i = 0; i < profile->nr_events; i++) {
		nr_samples += profile->events[i].nr_samples;
		nr_lost += profile->events[i].nr_lost;
	}
	if (recording)
		caveats_of_recording(caveats, recording);
	if (recording && recording->nr_samples && !nr_samples)
		words_addf(caveats, "none of the %" PRIu64 " samples of %s passes the filters; see its names without them, and its times with --header",
			   recording->nr_samples, recording->path);

	if (nr_lost)
		words_addf(caveats, "%" PRIu64 " samples were lost, so the shares may be skewed; record with a larger -m",
			   nr_lost);
	if (profile->lost_sideband)
		words_addf(caveats, "%" PRIu64 " records of names and mappings were lost, so names may be missing or wrong; record with a larger -m",
			   profile->lost_sideband);
	if (profile->nr_throttles)
		words_addf(caveats, "sampling was throttled %" PRIu64 " times, so the shares may be skewed; sample less often",
			   profile->nr_throttles);
	if (profile->nr_unmapped_in_kernel && !profile->machine.kernel_maps.nr)
		words_addf(caveats, "%" PRIu64 " samples in the kernel have no names, since its address was not recorded; record as root, and see sysctl kernel.kptr_restrict",
			   profile->nr_unmapped_in_kernel);
	for (size_t i = 0; i < profile->nr_events; i++) {
		const struct event_profile *event = &profile->events[i];

		if (recording && nr_samples && event->is_wanted)
			add_gaps(caveats, event, &recording->events.events[i].attr);
		add_cuts(caveats, event);
	}
}

void caveats_print(const struct words *caveats)
{
	fflush(stdout);
	for (size_t i = 0; i < caveats->nr; i++)
		notice("%s", caveats->words[i]);
}
