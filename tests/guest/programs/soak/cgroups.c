// SPDX-License-Identifier: GPL-2.0-only
/* Moves processes between cgroups, and removes those under their monitors. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

#include "actor.h"
#include "roles.h"

#define ROOT "/sys/fs/cgroup"

/* Parents come first. The last gets no process, so it can always be removed. */
static const char *const paths[] = {
	ROOT, ROOT "/soak", ROOT "/soak/inner", ROOT "/soak-other", ROOT "/soak/empty",
};

void cgroups_prepare(void)
{
	for (size_t i = 1; i < ARRAY_SIZE(paths); i++)
		check(!mkdir(paths[i], 0755) || errno == EEXIST, "mkdir %s: %m", paths[i]);
}

void cgroups_restore(void)
{
	for (size_t i = ARRAY_SIZE(paths) - 1; i; i--)
		check(!rmdir(paths[i]), "rmdir %s: %m", paths[i]);
}

int open_any_cgroup(void)
{
	return (int)outcome(open(ANY_OF(paths), O_RDONLY | O_CLOEXEC));
}

static void move_a_process(void)
{
	pid_t pid = any_mortal()->pid;
	char path[64], text[16];

	snprintf(path, sizeof(path), "%s/cgroup.procs", paths[below(ARRAY_SIZE(paths) - 1)]);
	snprintf(text, sizeof(text), "%d", pid);
	if (pid)
		tally(OP_CGROUP_MOVE, !write_text(path, text));
}

void cgroups_step(void)
{
	if (!one_in(4))
		move_a_process();
	else if (tally(OP_CGROUP_REMOVE, !rmdir(paths[2 + below(ARRAY_SIZE(paths) - 2)])))
		cgroups_prepare();
}
