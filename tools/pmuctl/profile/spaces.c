// SPDX-License-Identifier: GPL-2.0-only
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "profile/spaces.h"
#include "util/memory.h"

/* No record tells of an unmapping, so a JIT's ranges could pile up for ever. */
#define MOST_RANGES 4096

struct source {
	struct map2_body body;	/* with zeros for its map */
	uint16_t misc;
	size_t nr_users;
	char name[];
};

struct range {
	uint64_t start, end, offset;
	struct source *source;
};

static int compare_builds(const void *a, const void *b)
{
	const struct source *left = a, *right = b;

	return memcmp(left->body.build.bytes, right->body.build.bytes, BUILD_ID_SIZE);
}

static int compare_sources(const void *a, const void *b)
{
	const struct source *left = a, *right = b;

	return compare_builds(a, b) ?: memcmp(&left->body, &right->body, sizeof(left->body)) ?:
	       left->misc - right->misc ?: strcmp(left->name, right->name);
}

static struct source *get_source(struct sources *sources, const struct perf_event_header *record)
{
	const struct map2_body *body = (const struct map2_body *)(record + 1);
	size_t size = strlen((const char *)(body + 1)) + 1;
	struct source *new = allocate(1, sizeof(*new) + size), **found;

	new->body = *body;
	new->body.map = (struct map_body){};
	new->misc = record->misc;
	memcpy(new->name, body + 1, size);
	found = check_memory(tsearch(new, &sources->tree, compare_sources));
	if (*found != new)
		free(new);
	return *found;
}

static void put_source(struct sources *sources, struct source *source)
{
	if (--source->nr_users)
		return;
	tdelete(source, &sources->tree, compare_sources);
	free(source);
}

bool sources_have(const struct sources *sources, const struct build_id *id)
{
	struct source wanted = {};

	memcpy(wanted.body.build.bytes, id->bytes, sizeof(id->bytes));
	return tfind(&wanted, &sources->tree, compare_builds);
}

/* Puts nr ranges in the place of those from first up to end. */
static void splice_ranges(struct space *space, struct sources *sources, size_t first, size_t end,
			  const struct range *ranges, size_t nr)
{
	size_t total = space->nr - (end - first) + nr;

	for (size_t i = 0; i < nr; i++)
		ranges[i].source->nr_users++;
	for (size_t i = first; i < end; i++)
		put_source(sources, space->ranges[i].source);
	if (total > space->nr)
		space->ranges = check_memory(reallocarray(space->ranges, total, sizeof(*ranges)));
	memmove(space->ranges + first + nr, space->ranges + end,
		(space->nr - end) * sizeof(*ranges));
	for (size_t i = 0; i < nr; i++)
		space->ranges[first + i] = ranges[i];
	space->nr = total;
}

static bool is_anonymous(const struct range *range)
{
	return !strcmp(range->source->name, "//anon");
}

/*
 * Such memory is named by address alone, so neighbours may as well be one range.
 * The closest two are joined. If there are none, the first range has to go.
 */
static void shorten(struct space *space, struct sources *sources)
{
	uint64_t least_gap = UINT64_MAX;
	size_t victim = 0;

	for (size_t i = 1; i < space->nr && least_gap; i++) {
		const struct range *range = &space->ranges[i];

		if (range->start - range[-1].end < least_gap && is_anonymous(range) &&
		    is_anonymous(range - 1)) {
			least_gap = range->start - range[-1].end;
			victim = i;
		}
	}
	if (victim)
		space->ranges[victim - 1].end = space->ranges[victim].end;
	splice_ranges(space, sources, victim, victim + 1, NULL, 0);
}

void space_add(struct space *space, struct sources *sources, const struct perf_event_header *record)
{
	const struct map_body *map = (const struct map_body *)(record + 1);
	struct range new = { map->start, map->start + map->length, map->offset }, pieces[3];
	size_t first = 0, end, nr = 0;

	new.source = get_source(sources, record);
	while (first < space->nr && space->ranges[first].end <= new.start)
		first++;
	for (end = first; end < space->nr && space->ranges[end].start < new.end;)
		end++;

	if (first < end && space->ranges[first].start < new.start) {
		pieces[nr] = space->ranges[first];
		pieces[nr++].end = new.start;
	}
	pieces[nr++] = new;
	if (first < end && space->ranges[end - 1].end > new.end) {
		pieces[nr] = space->ranges[end - 1];
		pieces[nr].offset += new.end - pieces[nr].start;
		pieces[nr++].start = new.end;
	}
	splice_ranges(space, sources, first, end, pieces, nr);
	while (space->nr > MOST_RANGES)
		shorten(space, sources);
}

void space_copy(struct space *space, const struct space *from)
{
	if (from->nr)
		splice_ranges(space, NULL, 0, 0, from->ranges, from->nr);
}

void space_tell(const struct space *space, uint32_t pid, const struct sink *sink)
{
	for (size_t i = 0; i < space->nr; i++) {
		const struct range *range = &space->ranges[i];
		struct map2_body body = range->source->body;

		body.map = (struct map_body){
			pid, pid, range->start, range->end - range->start, range->offset
		};
		sink_add_record(sink, PERF_RECORD_MMAP2, range->source->misc, &body, sizeof(body),
				range->source->name, 0);
	}
}

void space_clear(struct space *space, struct sources *sources)
{
	for (size_t i = 0; i < space->nr; i++)
		put_source(sources, space->ranges[i].source);
	free(space->ranges);
	*space = (struct space){};
}
