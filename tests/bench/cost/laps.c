// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#include "laps.h"
#include "../marks.h"
#include "support.h"

static uint64_t read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

static uint64_t nanoseconds(struct timeval time)
{
	return time.tv_sec * 1000000000ULL + time.tv_usec * 1000ULL;
}

static uint64_t time_of(const struct laps *laps)
{
	struct rusage children;

	if (!laps->sleeps)
		return read_clock(CLOCK_MONOTONIC);
	getrusage(RUSAGE_CHILDREN, &children);
	return read_clock(CLOCK_PROCESS_CPUTIME_ID) + nanoseconds(children.ru_utime) +
	       nanoseconds(children.ru_stime);
}

static uint64_t sum_of_columns(const char *line)
{
	const char *at = strchr(line, ':') + 1;
	uint64_t sum = 0;

	for (char *end;; at = end) {
		sum += strtoull(at, &end, 10);
		if (end == at)
			return sum;
	}
}

/* Both architectures give them these names. */
static uint64_t count_ipis(void)
{
	FILE *file = fopen("/proc/interrupts", "re");
	uint64_t sum = 0;
	char *line = NULL;
	size_t size = 0;

	check(file ? 0 : -1, "/proc/interrupts");
	while (getline(&line, &size, file) > 0) {
		if (strstr(line, "Function call") || strstr(line, "Rescheduling") ||
		    strstr(line, "IRQ work"))
			sum += sum_of_columns(line);
	}
	free(line);
	fclose(file);
	return sum;
}

void laps_begin(struct laps *laps)
{
	laps->nr = 0;
	laps->nr_ipis = count_ipis();
	memset(laps->ends, 0, sizeof(laps->ends));
	put_mark(MARK_BEGIN);
	laps->ends[0] = time_of(laps);
}

void laps_end_one(struct laps *laps)
{
	put_mark(MARK_LAP);
	laps->ends[++laps->nr] = time_of(laps);
}

void laps_end(struct laps *laps)
{
	put_mark(MARK_END);
	laps->nr_ipis = count_ipis() - laps->nr_ipis;
}

void laps_print(const struct laps *laps, const char *scenario, const char *tool)
{
	printf("{\"scenario\": \"%s\", \"tool\": \"%s\", \"operations\": %g, ", scenario, tool,
	       laps->operations);
	printf("\"count\": %" PRIu64 ", \"samples\": %" PRIu64 ", \"addresses\": %" PRIu64 ", ",
	       laps->count, laps->nr_samples, laps->nr_addresses);
	printf("\"bytes\": %" PRId64 ", \"ipis\": %" PRIu64 ", \"nanoseconds\": [", laps->bytes,
	       laps->nr_ipis);
	for (unsigned int i = 0; i < laps->nr; i++)
		printf("%s%" PRIu64, i ? ", " : "", laps->ends[i + 1] - laps->ends[i]);
	puts("]}");
}
