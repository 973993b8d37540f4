// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <stdio.h>

#include "actor.h"
#include "starve.h"

#define FAILSLAB	"/sys/kernel/debug/failslab/"
#define ODDS		12

static bool is_possible;
static __thread int countdown = -1;	/* the open file, during a call that is to fail */
static __thread bool starved;

void starve_prepare(void)
{
	/* A report of each failure would pass for a warning. */
	is_possible = !write_text(FAILSLAB "verbose", "0") &&
		      !write_text(FAILSLAB "ignore-gfp-wait", "N");
	if (!is_possible)
		tally_excuse(SAW_NO_MEMORY);
}

void starve_restore(void)
{
	write_text(FAILSLAB "ignore-gfp-wait", "Y");
}

void starve_begin(unsigned int nr_allocations)
{
	starved = false;
	if (!nr_allocations || !one_in(ODDS) || !is_possible)
		return;
	countdown = open("/proc/thread-self/fail-nth", O_RDWR | O_CLOEXEC);
	check(countdown >= 0 && dprintf(countdown, "%u", 1 + below(nr_allocations)) > 0,
	      "fail-nth: %m");
}

void starve_end(void)
{
	char left = 0;

	if (countdown < 0)
		return;
	check(pread(countdown, &left, 1, 0) == 1 && write(countdown, "0", 1) == 1, "fail-nth: %m");
	close(countdown);
	countdown = -1;
	starved = left == '0';
	if (starved)
		saw(SAW_NO_MEMORY);
}

bool was_starved(void)
{
	return starved;
}
