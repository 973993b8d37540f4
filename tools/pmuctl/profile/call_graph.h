/* SPDX-License-Identifier: GPL-2.0-only */
/* How a sample's callers are to be found: -g and --call-graph. */
#ifndef PMUCTL_PROFILE_CALL_GRAPH_H
#define PMUCTL_PROFILE_CALL_GRAPH_H

#include <stdint.h>

#include <pmuctl.h>

enum call_graph_method {
	CALL_GRAPH_NONE,
	CALL_GRAPH_FP,
	CALL_GRAPH_DWARF,
};

struct call_graph {
	enum call_graph_method method;
	uint32_t depth;
	uint32_t stack_size;
};

/* Takes "fp[,DEPTH]" or "dwarf[,SIZE]". A mistake ends the program. */
void call_graph_parse(struct call_graph *graph, const char *text);
/* Adds what it needs to a configuration, or ends the program if the module lacks that. */
void call_graph_configure(const struct call_graph *graph, const struct pmuctl_info *info,
			  struct pmuctl_config *config);

#endif
