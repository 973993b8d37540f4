// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <string.h>

#include "util/duration.h"
#include "util/message.h"

#define LONGEST_NS (NS_PER_SECOND * 60 * 60 * 24 * 365)

/* No floating point: 0.1 must be exactly 100,000 ns. */
bool duration_take(const char **text, uint64_t *nanoseconds)
{
	const char *at = *text + strspn(*text, " \t\r\n");
	uint64_t sum = 0, weight = NS_PER_MS;

	if (!isdigit((unsigned char)at[*at == '.']))
		return false;
	for (; isdigit((unsigned char)*at) && sum <= LONGEST_NS; at++)
		sum = 10 * sum + (*at - '0') * NS_PER_MS;
	for (at += *at == '.'; isdigit((unsigned char)*at); at++) {
		weight /= 10;
		sum += (*at - '0') * weight;
	}
	*text = at + strspn(at, " \t\r\n");
	*nanoseconds = sum;
	return sum <= LONGEST_NS;
}

uint64_t duration_parse(const char *text, const char *option)
{
	const char *at = text;
	uint64_t nanoseconds;

	if (!duration_take(&at, &nanoseconds) || *at || !nanoseconds)
		fail("bad value '%s' for %s; give milliseconds above 0 and up to a year, such as 100 or 2.5",
		     text, option);
	return nanoseconds;
}
