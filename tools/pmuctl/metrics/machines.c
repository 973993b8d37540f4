// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "metrics/machines.h"
#include "util/memory.h"

#define PMU_PREFIX "pmu:"

struct machine_name {
	char *name;
	uint64_t kinds;
};

/* The parts at the end of an id may be left out. */
static bool is_cpu(const char *pattern, const char *cpu_id)
{
	char *longer = format_string("%s-*", pattern);
	bool matches = !fnmatch(pattern, cpu_id, FNM_CASEFOLD) ||
		       !fnmatch(longer, cpu_id, FNM_CASEFOLD);

	free(longer);
	return matches;
}

static bool match_term(const struct machine_names *names, const char *term, uint64_t *kinds)
{
	const struct metric_host *host = names->host;
	bool is_pmu = !strncasecmp(term, PMU_PREFIX, strlen(PMU_PREFIX));

	for (size_t i = names->nr; i--;) {
		if (!strcasecmp(term, names->names[i].name)) {
			*kinds = names->names[i].kinds;
			return true;
		}
	}
	if (!strcasecmp(term, "smt")) {
		*kinds = host->has_smt ? UINT64_MAX : 0;
		return true;
	}

	*kinds = 0;
	for (size_t i = 0; i < host->nr_kinds; i++) {
		const struct core_kind *kind = &host->kinds[i];

		if (is_pmu ? !fnmatch(term + strlen(PMU_PREFIX), kind->name, FNM_CASEFOLD) :
			     is_cpu(term, kind->cpu_id))
			*kinds |= 1ULL << i;
	}
	return is_pmu || strchr(term, '-');
}

/* Moves past the term, unless it is bad. */
static char *take_term(const struct machine_names *names, const char **at, uint64_t *kinds)
{
	char *term, *problem = NULL;
	bool is_negated;

	*at += strspn(*at, BLANKS);
	is_negated = **at == '!';
	*at += is_negated;
	term = check_memory(strndup(*at, strcspn(*at, BLANKS ",+")));
	if (match_term(names, term, kinds))
		*at += strlen(term) + strspn(*at + strlen(term), BLANKS);
	else
		problem = format_string("'%s' is no machine; use a name from [machines] above, a CPU such as GenuineIntel-6-6A, pmu:NAME or smt",
					term);
	if (is_negated)
		*kinds = ~*kinds;
	free(term);
	return problem;
}

char *machines_match(const struct machine_names *names, const char *list, uint64_t *kinds,
		     size_t *offset)
{
	const char *at = list;
	uint64_t joint = UINT64_MAX;

	for (*kinds = 0;;) {
		uint64_t of_term;
		char *problem = take_term(names, &at, &of_term);

		*offset = at - list;
		if (problem)
			return problem;
		joint &= of_term;
		if (*at != '+') {
			*kinds |= joint;
			joint = UINT64_MAX;
		}
		if (!*at)
			return NULL;
		at += *at == '+' || *at == ',';
	}
}

void machines_define(struct machine_names *names, const char *name, uint64_t kinds)
{
	names->names = grow(names->names, names->nr, sizeof(*names->names));
	names->names[names->nr++] = (struct machine_name){ copy_string(name), kinds };
}

void machines_free(struct machine_names *names)
{
	for (size_t i = 0; i < names->nr; i++)
		free(names->names[i].name);
	free(names->names);
}
