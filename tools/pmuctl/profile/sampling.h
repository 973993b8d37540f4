/* SPDX-License-Identifier: GPL-2.0-only */
/* How often to sample, and what a sample holds: the options of record and top. */
#ifndef PMUCTL_PROFILE_SAMPLING_H
#define PMUCTL_PROFILE_SAMPLING_H

#include <linux/perf_event.h>

#include "measure/options.h"

enum {
	OPTION_CALL_GRAPH = FIRST_OWN_OPTION,
	FIRST_SAMPLER_OPTION,	/* for a command's own options with no letter */
};

#define SAMPLING_OPTIONS					\
	{ "count", required_argument, NULL, 'c' },		\
	{ "freq", required_argument, NULL, 'F' },		\
	{ "mmap-pages", required_argument, NULL, 'm' },		\
	SESSION_OPTIONS

#define SAMPLING_USAGE									\
	"  -e, --event EVENTS    cycles by default, or cpu-clock with no free counters\n"	\
	SESSION_USAGE									\
	"  -c, --count PERIOD    events between samples\n"				\
	"  -F, --freq HZ         samples a second, or 'max' (4000)\n"			\
	"  -m, --mmap-pages N    each CPU's ring, in pages or with B, K, M or G (512K)\n"

/* Zeroed, it has the defaults. */
struct sampling {
	uint64_t period;
	uint64_t frequency;
	uint32_t ring_pages;
};

/* Takes one of SAMPLING_OPTIONS. */
void sampling_add_option(struct sampling *sampling, struct session *session, int letter,
			 const char *value);
/* Call it after the last option. */
void sampling_finish_options(struct sampling *sampling, struct session *session, char **operands);
/* Configures an open session. With no events, it tries cycles and then cpu-clock. */
void sampling_configure(struct sampling *sampling, struct session *session);
/* Describes an event's records as perf would. Their id is the index + 1. */
struct perf_event_attr sampling_attr(const struct sampling *sampling,
				     const struct event_list *list, size_t index);

#endif
