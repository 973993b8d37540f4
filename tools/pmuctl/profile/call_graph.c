// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <sys/utsname.h>

#include "profile/call_graph.h"
#include "util/message.h"
#include "util/text.h"

#define DEFAULT_STACK_SIZE	8192
#define LARGEST_STACK_SIZE	65528	/* a record's size has 16 bits */
#define ARM64_LINK_REGISTER	30

static bool is_method(const char *text, const char *method)
{
	size_t length = strcspn(text, ",");

	return length == strlen(method) && !strncasecmp(text, method, length);
}

void call_graph_parse(struct call_graph *graph, const char *text)
{
	const char *comma = strchr(text, ',');
	uint64_t depth = PMUCTL_DEFAULT_CHAIN_DEPTH, size = DEFAULT_STACK_SIZE;

	if (is_method(text, "fp")) {
		if (comma && !text_to_count(comma + 1, UINT32_MAX, &depth))
			fail("bad depth '%s' for --call-graph; give a number of frames above 0, as in fp,255",
			     comma + 1);
		*graph = (struct call_graph){ CALL_GRAPH_FP, depth };
	} else if (is_method(text, "dwarf")) {
		if (comma && !text_to_count(comma + 1, LARGEST_STACK_SIZE, &size))
			fail("bad size '%s' for --call-graph; give from 1 to %d bytes, as in dwarf,16384",
			     comma + 1, LARGEST_STACK_SIZE);
		*graph = (struct call_graph){ CALL_GRAPH_DWARF, depth, (size + 7) & ~7ULL };
	} else if (is_method(text, "lbr")) {
		fail("--call-graph lbr is not supported, as there are no branch records; use fp or dwarf");
	} else {
		fail("bad value '%s' for --call-graph; give fp[,DEPTH] or dwarf[,SIZE]", text);
	}
}

/* A function with no frame of its own has its caller only there. */
static uint64_t link_register(void)
{
	struct utsname host;

	uname(&host);
	return strcmp(host.machine, "aarch64") ? 0 : 1ULL << ARM64_LINK_REGISTER;
}

void call_graph_configure(const struct call_graph *graph, const struct pmuctl_info *info,
			  struct pmuctl_config *config)
{
	if (graph->method == CALL_GRAPH_NONE)
		return;

	config->sample_fields |= PMUCTL_SAMPLE_CALLCHAIN;
	config->chain_depth = graph->depth;
	config->user_registers = info->user_registers;
	if (graph->method == CALL_GRAPH_DWARF) {
		config->flags |= PMUCTL_CONFIG_NO_USER_CHAIN | PMUCTL_CONFIG_READ_ONLY_MAPS;
		config->sample_fields |= PMUCTL_SAMPLE_STACK_USER;
		config->user_stack_size = graph->stack_size;
	} else {
		config->user_registers &= link_register();
	}
	if (config->user_registers)
		config->sample_fields |= PMUCTL_SAMPLE_REGS_USER;

	if (config->sample_fields & ~info->sample_fields)
		fail("the loaded module cannot record call chains on this machine; load the module that came with this utility, or leave out -g and --call-graph");
}
