// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "events/names.h"
#include "util/memory.h"

#define HARDWARE(name, alias, id) { name, alias, PMUCTL_TYPE_HARDWARE, PERF_COUNT_HW_##id }
#define SOFTWARE(name, alias, id) { name, alias, PMUCTL_TYPE_SOFTWARE, PERF_COUNT_SW_##id }

static const struct event_name plain_events[] = {
	HARDWARE("cycles", "cpu-cycles", CPU_CYCLES),
	HARDWARE("instructions", NULL, INSTRUCTIONS),
	HARDWARE("cache-references", NULL, CACHE_REFERENCES),
	HARDWARE("cache-misses", NULL, CACHE_MISSES),
	HARDWARE("branches", "branch-instructions", BRANCH_INSTRUCTIONS),
	HARDWARE("branch-misses", NULL, BRANCH_MISSES),
	HARDWARE("bus-cycles", NULL, BUS_CYCLES),
	HARDWARE("stalled-cycles-frontend", "idle-cycles-frontend", STALLED_CYCLES_FRONTEND),
	HARDWARE("stalled-cycles-backend", "idle-cycles-backend", STALLED_CYCLES_BACKEND),
	HARDWARE("ref-cycles", NULL, REF_CPU_CYCLES),
	SOFTWARE("cpu-clock", NULL, CPU_CLOCK),
	SOFTWARE("task-clock", NULL, TASK_CLOCK),
	SOFTWARE("page-faults", "faults", PAGE_FAULTS),
	SOFTWARE("context-switches", "cs", CONTEXT_SWITCHES),
	SOFTWARE("cpu-migrations", "migrations", CPU_MIGRATIONS),
};

static const char *const caches[PERF_COUNT_HW_CACHE_MAX] = {
	"L1-dcache", "L1-icache", "LLC", "dTLB", "iTLB", "branch", "node",
};

/* By operation, then by result. */
static const char *const accesses[] = {
	"loads", "load-misses", "stores", "store-misses", "prefetches", "prefetch-misses",
};

bool event_name_at(unsigned int index, struct event_name *event)
{
	unsigned int cache, access;

	if (index < ARRAY_SIZE(plain_events)) {
		*event = plain_events[index];
		return true;
	}

	index -= ARRAY_SIZE(plain_events);
	cache = index / ARRAY_SIZE(accesses);
	access = index % ARRAY_SIZE(accesses);
	if (cache >= ARRAY_SIZE(caches))
		return false;
	*event = (struct event_name){
		.type = PMUCTL_TYPE_CACHE,
		.config = cache | access / 2 << 8 | access % 2 << 16,
	};
	snprintf(event->name, sizeof(event->name), "%s-%s", caches[cache], accesses[access]);
	return true;
}

static bool parse_raw(const char *name, __u64 *config)
{
	const char *digits = name + 1;

	if (*name != 'r' && *name != 'R')
		return false;
	if (!strncasecmp(digits, "0x", 2))
		digits += 2;
	if (!*digits || digits[strspn(digits, "0123456789abcdefABCDEF")])
		return false;
	errno = 0;
	*config = strtoull(digits, NULL, 16);
	return !errno;
}

bool event_name_find(const char *name, struct pmuctl_event *found)
{
	struct event_name event;
	__u64 config;

	for (unsigned int i = 0; event_name_at(i, &event); i++) {
		if (!strcasecmp(name, event.name) ||
		    (event.alias && !strcasecmp(name, event.alias))) {
			found->type = event.type;
			found->config = event.config;
			return true;
		}
	}
	if (!parse_raw(name, &config))
		return false;
	found->type = PMUCTL_TYPE_RAW;
	found->config = config;
	return true;
}

void event_name_of(uint32_t type, uint64_t config, struct event_name *event)
{
	for (unsigned int i = 0; event_name_at(i, event); i++) {
		if (event->type == type && event->config == config)
			return;
	}
	*event = (struct event_name){ .type = type, .config = config };
	snprintf(event->name, sizeof(event->name),
		 type == PMUCTL_TYPE_RAW ? "r%" PRIx64 : "unknown 0x%" PRIx64, config);
}

bool event_is_clock(uint32_t type, uint64_t config)
{
	return type == PMUCTL_TYPE_SOFTWARE &&
	       (config == PERF_COUNT_SW_CPU_CLOCK || config == PERF_COUNT_SW_TASK_CLOCK);
}
