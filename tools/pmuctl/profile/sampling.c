// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "measure/configure.h"
#include "profile/sampling.h"
#include "util/message.h"
#include "util/options.h"
#include "util/text.h"

#define DEFAULT_FREQUENCY	4000
#define DEFAULT_RING_SIZE	(512 << 10)	/* what any user may have on each CPU */
#define STACK_RING_SIZE		(4 << 20)	/* 120 ms of default stack copies */
#define MOST_IN_STACK_RINGS	(256 << 20)
#define FASTEST			UINT64_MAX
#define BASIC_FIELDS (PMUCTL_SAMPLE_IDENTIFIER | PMUCTL_SAMPLE_IP | PMUCTL_SAMPLE_TID | \
		      PMUCTL_SAMPLE_TIME | PMUCTL_SAMPLE_CPU | PMUCTL_SAMPLE_PERIOD)

static uint32_t parse_ring_size(const char *text)
{
	static const char units[] = "BKMG";
	uint64_t page_size = sysconf(_SC_PAGESIZE), number, wanted;
	const char *at = text;
	bool valid = text_take_number(&at, UINT32_MAX, &number) && number;
	const char *unit = *at ? strchr(units, toupper((unsigned char)*at)) : NULL;
	uint32_t pages = 1;

	if (!valid || (*at && (!unit || at[1])))
		fail("bad value '%s' for -m; give a number of pages, or a size such as 4M", text);

	wanted = unit ? ((number << 10 * (unit - units)) + page_size - 1) / page_size : number;
	while (pages < wanted && pages <= INT32_MAX)
		pages *= 2;
	if (pages > wanted)
		notice("rounding the ring up to %u pages, a power of two", pages);
	return pages;
}

void sampling_add_option(struct sampling *sampling, struct session *session, int letter,
			 const char *value)
{
	switch (letter) {
	case 'c':
		sampling->period = option_count("-c", value, INT64_MAX);
		break;
	case 'F':
		sampling->frequency = strcmp(value, "max") ? option_count("-F", value, INT64_MAX) :
							     FASTEST;
		break;
	case 'm':
		sampling->ring_pages = parse_ring_size(value);
		break;
	case 'g':
		if (sampling->call_graph.method == CALL_GRAPH_NONE)
			call_graph_parse(&sampling->call_graph, "fp");
		break;
	case OPTION_CALL_GRAPH:
		call_graph_parse(&sampling->call_graph, value);
		break;
	default:
		session_add_option(session, letter, value);
	}
}

void sampling_finish_options(struct sampling *sampling, struct session *session, char **operands)
{
	if (sampling->period && sampling->frequency)
		fail("-c and -F both set how often to sample; give one of them");
	session_finish_options(session, operands);
}

/* An event's own terms come first. */
static void set_period(struct pmuctl_event *event, const struct sampling *sampling)
{
	if (event->period)
		return;
	event->period = sampling->period;
	if (event->period)
		return;
	event->period = sampling->frequency ? sampling->frequency : DEFAULT_FREQUENCY;
	event->flags |= PMUCTL_EVENT_FREQUENCY;
}

static void set_periods(struct event_list *list, const struct sampling *sampling, uint32_t fastest)
{
	bool lowered = false;

	for (size_t i = 0; i < list->nr; i++) {
		struct pmuctl_event *event = &list->events[i];

		set_period(event, sampling);
		if (event->flags & PMUCTL_EVENT_FREQUENCY && event->period > fastest) {
			lowered |= event->period != FASTEST;
			event->period = fastest;
		}
	}
	if (lowered)
		notice("lowering the frequency to %u Hz, the most that there can be", fastest);
}

static void choose_rings(struct configuration *how, const struct sampling *sampling)
{
	uint64_t size = DEFAULT_RING_SIZE, page_size = sysconf(_SC_PAGESIZE);

	how->config.ring_pages = sampling->ring_pages;
	if (sampling->ring_pages)
		return;
	while (sampling->call_graph.method == CALL_GRAPH_DWARF && size < STACK_RING_SIZE &&
	       2 * size * sysconf(_SC_NPROCESSORS_CONF) <= MOST_IN_STACK_RINGS)
		size *= 2;
	how->config.ring_pages = size / page_size;
	how->least_ring_pages = DEFAULT_RING_SIZE / page_size;
}

static bool try_configure(struct session *session, struct sampling *sampling, const char *instead)
{
	struct configuration how = {
		.config.flags = PMUCTL_CONFIG_SIDEBAND | PMUCTL_CONFIG_WAKE_ON_MAP,
		.config.sample_fields = BASIC_FIELDS,
	};

	if (!(session->device.info.features & PMUCTL_FEATURE_MAPS))
		how.config.flags |= PMUCTL_CONFIG_NO_MAPS;
	set_periods(&session->events, sampling, session->device.info.max_sample_rate);
	call_graph_configure(&sampling->call_graph, &session->device.info, &how.config);
	choose_rings(&how, sampling);
	if (!configure_events(session, &how, instead))
		return false;
	if (how.config.flags & PMUCTL_CONFIG_NO_MAPS)
		notice("this kernel lacks kprobes, so code that is mapped from now on gets no names, or those of what it replaces; sample processes that run already, with -p");
	sampling->config = how.config;
	return true;
}

void sampling_configure(struct sampling *sampling, struct session *session)
{
	if (!session->events.nr) {
		event_list_add(&session->events, "cycles");
		if (try_configure(session, sampling, "sampling cpu-clock instead of cycles"))
			return;
		event_list_add(&session->events, "cpu-clock");
	}
	try_configure(session, sampling, NULL);
}

struct perf_event_attr sampling_attr(const struct sampling *sampling,
				     const struct event_list *list, size_t index)
{
	const struct pmuctl_event *event = &list->events[index];
	const struct pmuctl_config *config = &sampling->config;
	bool first = index == 0;

	return (struct perf_event_attr){
		.type = event->type,
		.size = sizeof(struct perf_event_attr),
		.config = event->config,
		.sample_period = event->period,
		.sample_type = BASIC_FIELDS | config->sample_fields,
		.sample_max_stack = config->chain_depth,
		.sample_regs_user = config->user_registers,
		.sample_stack_user = config->user_stack_size,
		.exclude_callchain_user = !!(config->flags & PMUCTL_CONFIG_NO_USER_CHAIN),
		.freq = !!(event->flags & PMUCTL_EVENT_FREQUENCY),
		.pinned = !!(event->flags & PMUCTL_EVENT_PINNED),
		.exclusive = !!(event->flags & PMUCTL_EVENT_EXCLUSIVE),
		.exclude_user = !!(event->flags & PMUCTL_EVENT_NO_USER),
		.exclude_kernel = !!(event->flags & PMUCTL_EVENT_NO_KERNEL),
		.exclude_hv = !!(event->flags & PMUCTL_EVENT_NO_KERNEL),
		.sample_id_all = 1,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC,
		/* perf credits side-band to the first event. */
		.mmap = first, .mmap2 = first, .comm = first, .comm_exec = first, .task = first,
	};
}
