// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "names/files.h"
#include "profile/jits.h"
#include "profile/proc.h"
#include "util/clock.h"
#include "util/descriptors.h"
#include "util/memory.h"

#define MOST_JITS 1024

struct jit {
	pid_t pid;
	pid_t own_pid;		/* in its own namespace */
	uid_t user;
	time_t born;		/* an older file is that of an earlier process */
	int directory;		/* its /tmp, until the map appears there; or -1 */
	int fd;			/* or -1 */
	struct build_id id;	/* once it is in the cache */
	uint64_t gone_at;	/* or 0 */
	bool reused;		/* the pid was, so no one map is right for it */
};

void jits_init(struct jits *jits, struct keeper *keeper)
{
	*jits = (struct jits){ keeper, .room = descriptors_share(MOST_JITS), .began = time(NULL) };
	jits->known = allocate(jits->room, sizeof(*jits->known));
}

static struct jit *find(const struct jits *jits, pid_t pid)
{
	for (size_t i = 0; i < jits->nr; i++) {
		if (jits->known[i].pid == pid)
			return &jits->known[i];
	}
	return NULL;
}

/* One that is gone already is taken for a neighbour of ours. */
static struct jit describe(const struct jits *jits, pid_t pid)
{
	struct jit jit = { pid, pid, geteuid(), jits->began, .fd = -1 };
	char path[PROC_PATH_SIZE];
	int64_t own_pid;

	jit.directory = open(proc_path(path, pid, "root/tmp"), O_PATH | O_CLOEXEC);
	own_pid = proc_status_number(pid, "NSpid");
	if (jit.directory < 0) {
		jit.directory = open("/tmp", O_PATH | O_CLOEXEC);
	} else if (own_pid > 0) {
		jit.own_pid = (pid_t)own_pid;
		jit.user = proc_status_number(pid, "Uid");
		proc_read_birth(pid, &jit.born);
	}
	return jit;
}

/* Anyone can write to /tmp, so the file must be the process's own. */
static void look_for_map(struct jit *jit)
{
	struct stat status;

	if (jit->directory < 0)
		return;
	jit->fd = open_regular(jit->directory, "perf-%d.map", jit->own_pid);
	if (jit->fd < 0)
		return;
	/* Both times are rounded. */
	if (fstat(jit->fd, &status) || (status.st_uid && status.st_uid != jit->user) ||
	    status.st_mtime + 1 < jit->born)
		descriptors_close(&jit->fd);
	else
		descriptors_close(&jit->directory);
}

static void let_go(struct jit *jit)
{
	descriptors_close(&jit->directory);
	descriptors_close(&jit->fd);
}

static void forget(struct jits *jits, struct jit *jit)
{
	let_go(jit);
	*jit = jits->known[--jits->nr];
}

static bool make_room(struct jits *jits)
{
	struct jit *oldest = NULL;

	for (struct jit *jit = jits->known; jit < jits->known + jits->nr; jit++) {
		if (jit->gone_at && (!oldest || jit->gone_at < oldest->gone_at))
			oldest = jit;
	}
	if (oldest)
		forget(jits, oldest);
	return oldest;
}

void jits_add(struct jits *jits, pid_t pid, uint64_t time)
{
	struct jit *jit = find(jits, pid);

	if (jit)
		jit->reused |= jit->gone_at && time > jit->gone_at;
	else if (jits->nr < jits->room || make_room(jits))
		jits->known[jits->nr++] = describe(jits, pid);
}

static void move_to_cache(struct jits *jits, struct jit *jit)
{
	if (jit->fd >= 0)
		cache_add_jit_map(keeper_cache(jits->keeper), jit->fd, &jit->id);
	let_go(jit);
}

void jits_sweep(struct jits *jits)
{
	for (size_t i = jits->nr; i--;) {
		struct jit *jit = &jits->known[i];

		if (!jit->gone_at && !proc_is_alive(jit->pid))
			jit->gone_at = clock_read(CLOCK_MONOTONIC);
		look_for_map(jit);
		if (!jit->gone_at)
			continue;

		if (jits->keeper->keeping == KEEP_IN_CACHE)
			move_to_cache(jits, jit);
		if ((jit->fd < 0 && !jit->id.size) || jit->gone_at < jits->keeper->horizon)
			forget(jits, jit);
	}
}

struct build_id jits_cache(struct jits *jits, pid_t pid)
{
	struct jit *jit = find(jits, pid), unseen;

	/* A child inherits its parent's code with no mapping of its own. */
	if (!jit) {
		unseen = describe(jits, pid);
		jit = &unseen;
	}
	look_for_map(jit);
	move_to_cache(jits, jit);
	return jit->reused ? (struct build_id){} : jit->id;
}

void jits_free(struct jits *jits)
{
	while (jits->nr)
		forget(jits, jits->known);
	free(jits->known);
}
