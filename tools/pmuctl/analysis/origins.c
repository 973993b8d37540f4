// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>

#include "analysis/origins.h"
#include "util/memory.h"
#include "util/text.h"

#define KSYMBOL_GONE	1

static bool is_memory(const char *path)
{
	static const char *const prefixes[] = {
		"//anon", "/dev/zero", "/anon_hugepage", "/SYSV", "[heap]", "[stack", "[anon",
	};

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++) {
		if (text_starts_with(path, prefixes[i]))
			return true;
	}
	return false;
}

static enum object_kind kind_of(const struct record *record, const struct origin *origin)
{
	if (record_mode(record) == PERF_RECORD_MISC_KERNEL)
		return text_starts_with(origin->path, KERNEL_MAP_PREFIX) ? OBJECT_KERNEL :
									   OBJECT_MODULE;
	if (!strcmp(origin->path, "[vdso]"))
		return OBJECT_VDSO;
	/* Some JITs map their code twice, through a file that is no program. */
	if (is_memory(origin->path) ||
	    (text_starts_with(origin->path, "/memfd:") && !origin->build_id.size))
		return OBJECT_JIT;
	return OBJECT_FILE;
}

/* With PERF_RECORD_MISC_MMAP_BUILD_ID, an id takes the place of the device and inode. */
static void read_identity(struct origin *origin, const struct record *record,
			  const struct map2_body *body)
{
	uint8_t size = body->build.size ? body->build.size : body->build.contents_size;

	if (!(record->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID))
		origin->inode = body->inode;
	else if (size <= BUILD_ID_SIZE)
		build_id_set(&origin->build_id, body->build.bytes, size);
}

static void look_up_build_id(struct origin *origin, const struct recording *recording)
{
	const struct build_id *listed;

	/* Where other files have their own, this one's path may have meant two builds. */
	if (origin->build_id.size || (origin->kind == OBJECT_FILE && recording->has_ids_in_maps))
		return;
	listed = provenance_find_build_id(&recording->provenance,
					  origin->is_32_bit ? "[vdso32]" : origin->path);
	if (listed)
		origin->build_id = *listed;
}

static bool read_kernel_symbol(struct map *map, const struct record *record, struct names *names)
{
	struct origin origin = { OBJECT_KERNEL_JIT };
	struct cursor cursor = record->body;
	uint32_t length, flags;

	origin.base = cursor_u64(&cursor);
	length = cursor_u32(&cursor);
	flags = cursor_u32(&cursor) >> 16;
	origin.path = cursor_string(&cursor);
	if (!origin.path || flags & KSYMBOL_GONE)
		return false;
	*map = (struct map){
		origin.base, origin.base + length, origin.base, names_get_object(names, &origin)
	};
	return true;
}

bool origins_read_map(struct map *map, const struct record *record,
		      const struct recording *recording, struct names *names)
{
	char jit_path[sizeof("/tmp/perf-4294967295.map")];
	struct cursor cursor = record->body;
	struct map2_body body = {};
	struct origin origin = {};

	if (record->header.type == PERF_RECORD_KSYMBOL)
		return read_kernel_symbol(map, record, names);

	cursor_copy(&cursor, &body,
		    record->header.type == PERF_RECORD_MMAP ? sizeof(body.map) : sizeof(body));
	origin.path = cursor_string(&cursor);
	if (!origin.path || record->header.misc & PERF_RECORD_MISC_MMAP_DATA ||
	    record_mode(record) > PERF_RECORD_MISC_USER)
		return false;
	read_identity(&origin, record, &body);
	origin.pid = body.map.pid;
	origin.kind = kind_of(record, &origin);

	*map = (struct map){ body.map.start, body.map.start + body.map.length, body.map.start };
	if (map->end < map->start)
		map->end = UINT64_MAX;
	switch (origin.kind) {
	case OBJECT_FILE:
		map->offset = body.map.offset;
		break;
	case OBJECT_VDSO:
		map->offset = 0;
		origin.is_32_bit = map->end <= UINT32_MAX;
		break;
	case OBJECT_JIT:
		snprintf(jit_path, sizeof(jit_path), "/tmp/perf-%u.map", origin.pid);
		origin.path = jit_path;
		origin.inode = 0;
		break;
	case OBJECT_KERNEL:
		/* The name and the offset give a symbol and its address, against KASLR. */
		origin.anchor = origin.path + strlen(KERNEL_MAP_PREFIX);
		origin.anchor = *origin.anchor ? origin.anchor : NULL;
		origin.base = body.map.offset;
		origin.path = KERNEL_MAP_PREFIX;
		break;
	default:
		origin.base = map->start;
	}
	if (recording)
		look_up_build_id(&origin, recording);
	map->object = names_get_object(names, &origin);
	return true;
}
