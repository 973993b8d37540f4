/* SPDX-License-Identifier: GPL-2.0-only */
/* The tables and the steps of encoding that both vendors use. */
#ifndef PMUCTL_X86_EVENTS_H
#define PMUCTL_X86_EVENTS_H

#include "arch/arch.h"
#include "arch/x86/model.h"

/* A generic or cache event's select. A list ends with an empty one. */
struct x86_mapping {
	u32 type;
	u32 config;
	u64 code;
};

#define MAP(...)		((const struct x86_mapping[]){ __VA_ARGS__, {} })
#define GENERIC(name, code)	{ PMUCTL_TYPE_HARDWARE, PERF_COUNT_HW_##name, code }
#define CACHE(cache, operation, result, code) \
	{ PMUCTL_TYPE_CACHE, PMUCTL_CACHE_CONFIG(cache, operation, result), code }
#define BOTH(cache, operation, access, miss) \
	CACHE(cache, operation, ACCESS, access), CACHE(cache, operation, MISS, miss)

/*
 * The general counters on which a range of events counts right; elsewhere they
 * are wrong with no error. The first match holds, and a list ends with an empty
 * one. Events are numbered as event << 8 | umask.
 */
struct x86_constraint {
	u32 first;
	u32 last;
	u32 counters;
};

#define REFUSED				0
#define EVENTS(first, last, counters)	{ (first) << 8, (last) << 8 | 0xff, counters }
#define EVENT(event, counters)		EVENTS(event, event, counters)
#define UMASK(event, umask, counters)	{ (event) << 8 | (umask), (event) << 8 | (umask), counters }

/* By perf's names. The event's number and the unit mask differ by vendor. */
#define X86_COMMON_FIELDS \
	{ "edge", X86_SELECT_EDGE }, { "inv", X86_SELECT_INVERT }, { "cmask", X86_SELECT_CMASK }

/* Both take NULL for an empty list. The first returns 0 if it finds nothing. */
u64 pmuctl_x86_find_code(const struct x86_mapping *list, const struct pmuctl_event *event);
u32 pmuctl_x86_find_counters(const struct x86_constraint *list, u32 event, u8 umask,
			     u32 otherwise);

/* A raw event's select, without the bits that are the driver's to set. */
u64 pmuctl_x86_raw_code(const struct pmuctl_event *event);
/* Makes the encoding's config the value of a select that is counting. */
void pmuctl_x86_begin_encoding(const struct x86_model *model, const struct pmuctl_event *event,
			       u64 code, struct pmuctl_encoding *encoding);
/* Gives a PMU those of perf's names for events and fields that its model has. */
void pmuctl_x86_add_names(const struct x86_model *model, struct x86_names *names,
			  struct pmuctl_pmu *pmu);

#endif
