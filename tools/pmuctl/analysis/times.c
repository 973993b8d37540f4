// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/times.h"
#include "util/memory.h"
#include "util/text.h"

#define BILLION		1000000000ULL
#define ALL		(100 * BILLION)
#define BLANKS		" \t"

/* In ns, or in billionths of a percent. */
struct stretch {
	uint64_t start, stop;
	bool is_relative;
};

/* In billionths, and exact: a double would not hold nanoseconds of a long uptime. */
static bool take_decimal(const char **text, uint64_t *number)
{
	const char *at = *text;
	bool any = false;

	for (*number = 0; isdigit((unsigned char)*at); at++, any = true) {
		if (*number >= UINT64_MAX / 10 - BILLION)
			return false;
		*number = *number * 10 + (*at - '0') * BILLION;
	}
	if (*at == '.') {
		at++;
		any |= isdigit((unsigned char)*at);
		for (uint64_t unit = BILLION / 10; isdigit((unsigned char)*at); unit /= 10)
			*number += (*at++ - '0') * unit;
	}
	if (any)
		*text = at;
	return any;
}

static bool take(const char **text, char character)
{
	const char *at = *text + strspn(*text, BLANKS);

	if (*at != character)
		return false;
	*text = at + 1 + strspn(at + 1, BLANKS);
	return true;
}

/* 0%-10%, or 10%/2 for the second tenth, or 10% for the first. */
static bool take_relative(const char **text, struct stretch *stretch)
{
	uint64_t number, slice = 1;

	if (!take_decimal(text, &number) || !take(text, '%') || number > ALL)
		return false;
	*stretch = (struct stretch){ number, .is_relative = true };
	if (take(text, '-')) {
		if (!take_decimal(text, &stretch->stop) || !take(text, '%'))
			return false;
	} else {
		if (take(text, '/') && (!text_take_number(text, 1000000, &slice) || !slice))
			return false;
		stretch->start = number * (slice - 1);
		stretch->stop = number * slice;
	}
	take(text, ',');
	return stretch->start < stretch->stop && stretch->stop <= ALL;
}

/* START,STOP with either left out, or START alone. */
static bool take_absolute(const char **text, struct stretch *stretch)
{
	bool has_start, has_stop = false;
	const char *ahead;
	uint64_t stop;

	*stretch = (struct stretch){ .stop = UINT64_MAX };
	has_start = take_decimal(text, &stretch->start);
	if (take(text, ',')) {
		/* In "1, 5,6" the 5 begins the next. */
		ahead = *text;
		has_stop = take_decimal(&ahead, &stop) && *ahead != ',';
	}
	if (has_stop) {
		*text = ahead;
		stretch->stop = stop;
	}
	return (has_start || has_stop) && stretch->start <= stretch->stop &&
	       (!**text || strchr(BLANKS, **text) || strchr(BLANKS, (*text)[-1]));
}

void times_parse(struct times *times, const char *text)
{
	const char *at = text + strspn(text, BLANKS);
	bool is_relative = strchr(text, '%');

	do {
		struct stretch stretch;

		if (!(is_relative ? take_relative(&at, &stretch) : take_absolute(&at, &stretch)))
			fail("bad value '%s' for --time; give START,STOP in seconds as 'pmuctl script' shows them, or shares such as 0%%-10%% or 10%%/2",
			     text);
		times->stretches = grow(times->stretches, times->nr, sizeof(stretch));
		times->stretches[times->nr++] = stretch;
		at += strspn(at, BLANKS);
	} while (*at);
}

static uint64_t part_of(uint64_t length, uint64_t share)
{
	return (__uint128_t)length * share / (uint64_t)ALL;
}

/* Shares that meet have no sample in common, so that slices add up. */
static bool has(const struct stretch *stretch, uint64_t time, uint64_t first, uint64_t last)
{
	if (!stretch->is_relative)
		return time >= stretch->start && time <= stretch->stop;
	return time - first >= part_of(last - first, stretch->start) &&
	       (stretch->stop == ALL || time - first < part_of(last - first, stretch->stop));
}

bool times_have(const struct times *times, uint64_t time, uint64_t first, uint64_t last)
{
	for (size_t i = 0; i < times->nr; i++) {
		if (has(&times->stretches[i], time, first, last))
			return true;
	}
	return false;
}

void times_free(struct times *times)
{
	free(times->stretches);
}
