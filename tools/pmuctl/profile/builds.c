// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "analysis/hits.h"
#include "profile/builds.h"
#include "profile/sink.h"
#include "util/clock.h"
#include "util/proc.h"
#include "util/text.h"

#define SWEEP_NS (NS_PER_SECOND / 2)

void builds_init(struct builds *builds, bool has_kernel)
{
	roots_init(&builds->roots);
	programs_init(&builds->programs, &builds->keeper, &builds->roots);
	jits_init(&builds->jits, &builds->keeper);
	builds->modules.keeper = &builds->keeper;
	builds->has_proc = proc_is_ours();
	builds->has_kernel = has_kernel;
	build_id_of_vdso(&builds->vdso);
}

static bool stamp(struct perf_event_header *record, const struct build_id *id, bool of_contents)
{
	struct map2_body *body = (struct map2_body *)(record + 1);

	if (!id->size)
		return false;
	record->misc |= PERF_RECORD_MISC_MMAP_BUILD_ID;
	body->build = (struct map_build){ of_contents ? 0 : id->size, of_contents ? id->size : 0 };
	memcpy(body->build.bytes, id->bytes, sizeof(id->bytes));
	return true;
}

static void stamp_kernel(struct builds *builds, struct perf_event_header *record, const char *name)
{
	struct mapping mapping = { (struct map2_body *)(record + 1), name, sink_time_of(record) };
	struct build_id id = modules_add(&builds->modules, &mapping);

	stamp(record, &id, false);
}

static bool stamp_file(struct builds *builds, struct perf_event_header *record, const char *path)
{
	struct map2_body *body = (struct map2_body *)(record + 1);
	struct mapping mapping = { body, path, sink_time_of(record) };
	struct identity found;

	/* The thread may have been a short one. */
	if (builds->has_proc)
		mapping.tid = (pid_t)(proc_is_alive((pid_t)body->map.tid) ? body->map.tid :
									    body->map.pid);
	found = programs_add(&builds->programs, &mapping);
	if (found.is_gone)
		body->inode = INODE_OF_NO_FILE;
	return stamp(record, &found.id, found.of_contents);
}

/* Shared memory has the name of a deleted file. */
static bool may_be_jit(const char *name)
{
	return !text_starts_with(name, "[v") &&
	       (*name != '/' || text_starts_with(name, "//") ||
		text_starts_with(name, "/dev/zero") || strstr(name, " (deleted)"));
}

static void stamp_user(struct builds *builds, struct perf_event_header *record, const char *name)
{
	const struct map_body *map = (const struct map_body *)(record + 1);
	bool is_64_bit = map->start > UINT32_MAX;

	if (name[0] == '/' && name[1] != '/' && stamp_file(builds, record, name))
		return;
	/* A 32-bit task has another vDSO than ours. */
	if (!strcmp(name, "[vdso]") && is_64_bit == (sizeof(long) == 8))
		stamp(record, &builds->vdso, false);
	else if (may_be_jit(name) && builds->has_proc && builds->keeper.keeping != KEEP_NOTHING)
		jits_add(&builds->jits, (pid_t)map->pid, sink_time_of(record));
}

void builds_stamp(struct builds *builds, struct perf_event_header *record)
{
	const char *name = (const char *)(record + 1) + sizeof(struct map2_body);

	if ((record->misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_KERNEL)
		stamp_user(builds, record, name);
	else if (builds->has_kernel)
		stamp_kernel(builds, record, name);
}

void builds_note_name(struct builds *builds, const struct perf_event_header *record)
{
	if (builds->has_proc && record->misc & PERF_RECORD_MISC_COMM_EXEC)
		roots_hold(&builds->roots, (pid_t)((const struct comm_body *)(record + 1))->pid);
}

void builds_tend(struct builds *builds)
{
	uint64_t now = clock_read(CLOCK_MONOTONIC);

	if (now - builds->swept < SWEEP_NS)
		return;
	builds->swept = now;
	programs_sweep(&builds->programs);
	modules_sweep(&builds->modules);
	jits_sweep(&builds->jits);
	roots_sweep(&builds->roots);
	cache_flush(builds->keeper.cache);
}

struct settling {
	struct builds *builds;
	struct pool *listed;
};

/* Readers apply the list to any mapping of the path, so two builds there mean none. */
static void list_build(struct pool *listed, const char *path, bool in_kernel, struct build_id id)
{
	size_t nr = listed->nr;
	struct listed_build *build = pool_get(listed, path, strlen(path) + 1);

	if (listed->nr > nr)
		*build = (struct listed_build){ id, in_kernel };
	else if (memcmp(&build->id, &id, sizeof(id)) != 0)
		build->id = (struct build_id){};
}

static void settle(const struct origin *origin, void *context)
{
	const struct settling *settling = context;
	struct builds *builds = settling->builds;
	bool keeps = builds->keeper.keeping != KEEP_NOTHING;
	struct build_id id = origin->build_id;

	switch (origin->kind) {
	case OBJECT_FILE:
		if (keeps && id.size)
			programs_cache(&builds->programs, origin);
		if (!programs_have_build_id(&builds->programs, &id))
			id = (struct build_id){};
		list_build(settling->listed, origin->path, false, id);
		break;
	case OBJECT_VDSO:
		/* Were it listed, perf would look for it in its own cache alone. */
		if (keeps && id.size)
			cache_add_vdso(keeper_cache(&builds->keeper));
		break;
	case OBJECT_JIT:
		if (keeps && builds->has_proc)
			list_build(settling->listed, origin->path, false,
				   jits_cache(&builds->jits, (pid_t)origin->pid));
		break;
	case OBJECT_KERNEL:
		list_build(settling->listed, KERNEL_MAP_PREFIX, true, id);
		break;
	case OBJECT_MODULE:
		list_build(settling->listed, origin->path, true, id);
		break;
	case OBJECT_KERNEL_JIT:
		break;
	}
}

void builds_settle(struct builds *builds, const char *path, struct pool *listed)
{
	cache_flush(builds->keeper.cache);
	modules_sweep(&builds->modules);
	hits_find(path, settle, &(struct settling){ builds, listed });
	cache_flush(builds->keeper.cache);
}

void builds_free(struct builds *builds)
{
	cache_close(builds->keeper.cache);
	modules_free(&builds->modules);
	jits_free(&builds->jits);
	programs_free(&builds->programs);
	roots_free(&builds->roots);
}
