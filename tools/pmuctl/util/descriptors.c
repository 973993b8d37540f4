// SPDX-License-Identifier: GPL-2.0-only
#include <sys/resource.h>
#include <unistd.h>

#include "util/descriptors.h"

static struct rlimit found;

size_t descriptors_raise_limit(void)
{
	struct rlimit limit;

	getrlimit(RLIMIT_NOFILE, &limit);
	if (!found.rlim_max)
		found = limit;
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
	return limit.rlim_max;
}

void descriptors_restore_limit(void)
{
	if (found.rlim_max)
		setrlimit(RLIMIT_NOFILE, &found);
}

size_t descriptors_share(size_t wanted)
{
	size_t quarter = descriptors_raise_limit() / 4;

	return wanted < quarter ? wanted : quarter;
}

void descriptors_close(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}
