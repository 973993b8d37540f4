/* SPDX-License-Identifier: GPL-2.0-only */
/* How often to sample, and what a sample holds: the options of record and top. */
#ifndef PMUCTL_PROFILE_SAMPLING_H
#define PMUCTL_PROFILE_SAMPLING_H

#include <linux/perf_event.h>

#include "measure/options.h"
#include "profile/call_graph.h"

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

/* A command that has use for call chains adds these. -g has no long form. */
#define CALL_GRAPH_OPTIONS					\
	{ "", no_argument, NULL, 'g' },				\
	{ "call-graph", required_argument, NULL, OPTION_CALL_GRAPH }

#define CALL_GRAPH_USAGE								\
	"  -g                    with call chains, by frame pointer\n"			\
	"      --call-graph HOW  fp[,DEPTH] (127), or dwarf[,SIZE] to copy the stack (8192)\n"

/* Zeroed, it has the defaults. */
struct sampling {
	uint64_t period;
	uint64_t frequency;
	uint32_t ring_pages;
	struct call_graph call_graph;
	struct pmuctl_config config;	/* as the module took it */
};

/* Takes one of SAMPLING_OPTIONS or CALL_GRAPH_OPTIONS. */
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
