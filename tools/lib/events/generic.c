// SPDX-License-Identifier: MIT
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>

#include "events/generic.h"
#include "events/words.h"

#define HARDWARE(name, alias, id, description) \
	{ name, alias, PMUCTL_TYPE_HARDWARE, PERF_COUNT_HW_##id, description }
#define SOFTWARE(name, alias, id, description) \
	{ name, alias, PMUCTL_TYPE_SOFTWARE, PERF_COUNT_SW_##id, description }

static const struct pmuctl_generic plain_events[] = {
	HARDWARE("cycles", "cpu-cycles", CPU_CYCLES, "Core cycles, while not halted"),
	HARDWARE("instructions", NULL, INSTRUCTIONS, "Instructions retired"),
	HARDWARE("cache-references", NULL, CACHE_REFERENCES,
		 "Accesses to a cache: the last on Intel, L2 on Zen, L1 on Arm"),
	HARDWARE("cache-misses", NULL, CACHE_MISSES, "Misses among cache-references"),
	HARDWARE("branches", "branch-instructions", BRANCH_INSTRUCTIONS, "Branches retired"),
	HARDWARE("branch-misses", NULL, BRANCH_MISSES, "Branches mispredicted"),
	HARDWARE("bus-cycles", NULL, BUS_CYCLES, "Cycles of the bus clock"),
	HARDWARE("stalled-cycles-frontend", "idle-cycles-frontend", STALLED_CYCLES_FRONTEND,
		 "Cycles in which the front end delivered nothing"),
	HARDWARE("stalled-cycles-backend", "idle-cycles-backend", STALLED_CYCLES_BACKEND,
		 "Cycles in which the back end took nothing"),
	HARDWARE("ref-cycles", NULL, REF_CPU_CYCLES, "Cycles at a fixed rate, while not halted"),
	SOFTWARE("cpu-clock", NULL, CPU_CLOCK, "Time on a CPU"),
	SOFTWARE("task-clock", NULL, TASK_CLOCK, "Time that the target ran"),
	SOFTWARE("page-faults", "faults", PAGE_FAULTS, "Page faults, minor and major"),
	SOFTWARE("context-switches", "cs", CONTEXT_SWITCHES, "Switches from one task to another"),
	SOFTWARE("cpu-migrations", "migrations", CPU_MIGRATIONS, "Moves of a task to another CPU"),
};

/* In these three, the index is the number in config, and the first name is the usual one. */
static const struct {
	const char *names;
	const char *meaning;
} caches[PERF_COUNT_HW_CACHE_MAX] = {
	{ "L1-dcache l1-d l1d L1-data", "the level 1 data cache" },
	{ "L1-icache l1-i l1i L1-instruction", "the level 1 instruction cache" },
	{ "LLC L2", "the last level of cache" },
	{ "dTLB d-tlb Data-TLB", "the data TLB" },
	{ "iTLB i-tlb Instruction-TLB", "the instruction TLB" },
	{ "branch bpu btb bpc", "the branch predictor" },
	{ "node", "the local node's memory" },
};

static const char *const operations[PERF_COUNT_HW_CACHE_OP_MAX] = {
	"load loads read", "store stores write",
	"prefetch prefetches speculative-read speculative-load",
};

static const char *const results[PERF_COUNT_HW_CACHE_RESULT_MAX] = {
	"refs reference ops access", "misses miss",
};

/* By operation, then by result. */
static const char *const accesses[][2] = {
	{ "loads", "Reads of" }, { "load-misses", "Reads that missed" },
	{ "stores", "Writes to" }, { "store-misses", "Writes that missed" },
	{ "prefetches", "Prefetches into" }, { "prefetch-misses", "Prefetches that missed" },
};

bool pmuctl_generic_at(unsigned int index, struct pmuctl_generic *generic)
{
	unsigned int cache, access;

	if (index < PMUCTL_NR(plain_events)) {
		*generic = plain_events[index];
		return true;
	}

	index -= PMUCTL_NR(plain_events);
	cache = index / PMUCTL_NR(accesses);
	access = index % PMUCTL_NR(accesses);
	if (cache >= PMUCTL_NR(caches))
		return false;
	*generic = (struct pmuctl_generic){
		.type = PMUCTL_TYPE_CACHE,
		.config = cache | access / 2 << 8 | access % 2 << 16,
	};
	snprintf(generic->name, sizeof(generic->name), "%.*s-%s",
		 (int)strcspn(caches[cache].names, " "), caches[cache].names, accesses[access][0]);
	snprintf(generic->description, sizeof(generic->description), "%s %s", accesses[access][1],
		 caches[cache].meaning);
	return true;
}

/* Moves past one of the names, and past the hyphen before any next part. */
static bool take_part(const char **at, const char *names)
{
	while (*names) {
		struct pmuctl_word word = { 0, strcspn(names, " ") };
		char name[PMUCTL_WORD_SIZE];
		const char *rest = pmuctl_after(*at, pmuctl_word_copy(name, names, word));

		if (rest && (!*rest || (*rest == '-' && rest[1]))) {
			*at = rest + !!*rest;
			return true;
		}
		names += word.length + !!names[word.length];
	}
	return false;
}

/* Returns 0, which is the default, if it is none of them. */
static uint64_t take_choice(const char **at, const char *const *choices, size_t nr)
{
	for (size_t i = 0; i < nr; i++) {
		if (take_part(at, choices[i]))
			return i;
	}
	return 0;
}

/* The operation and the result may each be left out, and come in either order. */
static bool find_cache(const char *name, uint64_t *config)
{
	for (size_t cache = 0; cache < PMUCTL_NR(caches); cache++) {
		const char *at = name, *before;
		uint64_t operation, result;
		bool result_is_first;

		if (!take_part(&at, caches[cache].names))
			continue;
		before = at;
		result = take_choice(&at, results, PMUCTL_NR(results));
		result_is_first = at != before;
		operation = take_choice(&at, operations, PMUCTL_NR(operations));
		if (!result_is_first)
			result = take_choice(&at, results, PMUCTL_NR(results));
		*config = cache | operation << 8 | result << 16;
		return !*at;
	}
	return false;
}

static bool find_raw(const char *name, uint64_t *config)
{
	const char *digits = pmuctl_after(name, "r0x") ?: pmuctl_after(name, "r");
	const char *end = digits ? pmuctl_read_digits(digits, 16, config) : NULL;

	return end && !*end;
}

bool pmuctl_generic_find(const char *name, struct pmuctl_event *event)
{
	uint64_t config;

	for (size_t i = 0; i < PMUCTL_NR(plain_events); i++) {
		const struct pmuctl_generic *plain = &plain_events[i];

		if (pmuctl_same_name(name, plain->name) ||
		    (plain->alias && pmuctl_same_name(name, plain->alias))) {
			event->type = plain->type;
			event->config = plain->config;
			return true;
		}
	}
	if (find_cache(name, &config))
		event->type = PMUCTL_TYPE_CACHE;
	else if (find_raw(name, &config))
		event->type = PMUCTL_TYPE_RAW;
	else
		return false;
	event->config = config;
	return true;
}

bool pmuctl_generic_of(uint32_t type, uint64_t config, struct pmuctl_generic *generic)
{
	for (unsigned int i = 0; pmuctl_generic_at(i, generic); i++) {
		if (generic->type == type && generic->config == config)
			return true;
	}
	return false;
}
