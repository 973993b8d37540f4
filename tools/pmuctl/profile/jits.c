// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "names/files.h"
#include "names/jit_file.h"
#include "profile/jits.h"
#include "util/clock.h"
#include "util/descriptors.h"
#include "util/memory.h"
#include "util/proc.h"

#define MOST_JITS 1024UL

struct jit {
	pid_t pid;
	struct jit_file file;
	int fd;			/* or -1 */
	struct build_id id;	/* once it is in the cache, or was found too old */
	uint64_t gone_at;	/* or 0 */
	bool reused;		/* the pid was, so no one map is right for it */
};

void jits_init(struct jits *jits, struct keeper *keeper)
{
	/* Each takes two descriptors. */
	*jits = (struct jits){ keeper, .room = descriptors_share(2 * MOST_JITS) / 2 };
	jits->began = time(NULL);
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
	struct jit jit = { pid, .fd = -1 };

	if (!jit_file_locate(&jit.file, pid))
		jit.file = (struct jit_file){ open_directory(OUR_ROOT, "/tmp"), 0, pid, geteuid(),
					      jits->began };
	return jit;
}

/* Tools that write a map on request may put a new file in the place of the last. */
static void look_for_map(struct jit *jit)
{
	struct stat status;
	int fd;

	if (jit->fd >= 0 && !fstat(jit->fd, &status) && status.st_nlink)
		return;
	fd = jit_file_open(&jit->file);
	if (fd >= 0) {
		close_if_open(jit->fd);
		jit->fd = fd;
	} else if (errno == ESTALE) {
		jit->id = jit_file_too_old;
	}
}

static void let_go(struct jit *jit)
{
	descriptors_close(&jit->file.directory);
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

		if (!jit->gone_at && !proc_is_alive(jit->pid)) {
			jit->gone_at = clock_read(CLOCK_MONOTONIC);
			jit->file.pid = 0;
		}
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

	/* It was forgotten or, in a flight's history, has its code from its parent. */
	if (!jit) {
		unseen = describe(jits, pid);
		jit = &unseen;
	}
	look_for_map(jit);
	move_to_cache(jits, jit);
	return jit->reused ? jit_file_of_two : jit->id;
}

void jits_free(struct jits *jits)
{
	while (jits->nr)
		forget(jits, jits->known);
	free(jits->known);
}
