/* SPDX-License-Identifier: GPL-2.0-only */
/* The addresses of a sample's call chain, however it was recorded. */
#ifndef PMUCTL_ANALYSIS_CHAIN_H
#define PMUCTL_ANALYSIS_CHAIN_H

#include "analysis/machine.h"

#define CHAIN_MAX 8192

enum chain_end {
	CHAIN_WHOLE,
	CHAIN_TOO_DEEP,		/* it met the limit on depth */
	CHAIN_NO_FRAME_POINTER,
	CHAIN_SHORT_STACK,	/* the copy of the stack ended first */
	CHAIN_NO_UNWIND_DATA,
	CHAIN_UNREADABLE_STACK,	/* a larger copy would not have helped */
	CHAIN_UNKNOWN,		/* it ends in code of which nothing is known */
	NR_CHAIN_ENDS
};

struct step {
	uint64_t address;
	bool in_kernel;
	bool is_return;		/* the call itself is the instruction before */
	bool is_unwound;	/* the record did not list it */
};

/* Innermost first. The first step is the sample's own address. */
struct chain {
	struct step steps[CHAIN_MAX];
	size_t nr;
	enum chain_end end;
};

static inline bool chain_is_recorded(const struct perf_event_attr *attr)
{
	return attr->sample_type & PERF_SAMPLE_CALLCHAIN;
}

/* Whether its user part comes from a copy of the stack, not from frame pointers. */
static inline bool chain_is_unwound(const struct perf_event_attr *attr)
{
	return attr->sample_type & PERF_SAMPLE_STACK_USER &&
	       attr->sample_type & PERF_SAMPLE_REGS_USER;
}

/* Makes it the sample's own address, and nothing else. */
void chain_begin(struct chain *chain, const struct record *sample);
/* Only what the record lists, with no unwinding. It reads no file. */
void chain_read_listed(struct chain *chain, const struct perf_event_attr *attr,
		       const struct record *sample);
/* A walk by frame pointer is taken for whole unless it met the limit. */
void chain_read(struct chain *chain, struct machine *machine, const struct perf_event_attr *attr,
		const struct record *sample);

#endif
