// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "output/boxes.h"
#include "util/memory.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static size_t shared_depth(const struct trail *a, const struct trail *b)
{
	size_t depth = 0;

	while (depth < a->depth && depth < b->depth && a->labels[depth] == b->labels[depth])
		depth++;
	return depth;
}

static int compare_labels(const struct label *a, const struct label *b)
{
	if (a->text != b->text)
		return strcmp(a->text, b->text);
	return a->object != b->object ? strcmp(a->object, b->object) : COMPARE(a->kinds, b->kinds);
}

static int compare_trails(const void *left, const void *right)
{
	const struct trail *a = left, *b = right;
	size_t depth = shared_depth(a, b);

	if (depth == a->depth || depth == b->depth)
		return COMPARE(a->depth, b->depth);
	return compare_labels(a->labels[depth], b->labels[depth]);
}

static int compare_places(const void *left, const void *right)
{
	const struct box *a = left, *b = right;

	return COMPARE(a->first_trail, b->first_trail) ?: COMPARE(a->level, b->level);
}

/* A caller always ranks before its callees, so a cut at any rank leaves a tree. */
static int compare_ranks(const void *left, const void *right)
{
	const struct box *a = left, *b = right;

	return COMPARE(b->weight, a->weight) ?: COMPARE(a->level, b->level) ?: compare_places(a, b);
}

static void cut(struct boxes *boxes, size_t limit)
{
	qsort(boxes->boxes, boxes->nr, sizeof(*boxes->boxes), compare_ranks);
	boxes->nr_left_out += boxes->nr - limit;
	boxes->nr = limit;
}

static void offer(struct boxes *boxes, const struct box *box, size_t limit)
{
	/* The last one that a cut spared stays in its place until the next. */
	if (boxes->nr_left_out && compare_ranks(box, &boxes->boxes[limit - 1]) > 0) {
		boxes->nr_left_out++;
		return;
	}
	boxes->boxes[boxes->nr++] = *box;
	if (boxes->nr == 2 * limit)
		cut(boxes, limit);
}

static size_t greatest_depth(const struct trails *trails)
{
	size_t depth = 0;

	for (size_t i = 0; i < trails->nr; i++) {
		if (trails->trails[i].depth > depth)
			depth = trails->trails[i].depth;
	}
	return depth;
}

void boxes_make(struct boxes *boxes, struct trails *trails, size_t limit)
{
	struct box *open = allocate(greatest_depth(trails), sizeof(*open));
	size_t nr_open = 0;

	*boxes = (struct boxes){ allocate(2 * limit, sizeof(*boxes->boxes)) };
	qsort(trails->trails, trails->nr, sizeof(*trails->trails), compare_trails);
	for (size_t i = 0; i < trails->nr; i++) {
		const struct trail *trail = &trails->trails[i];
		size_t shared = i + 1 < trails->nr ? shared_depth(trail, trail + 1) : 0;

		for (; nr_open < trail->depth; nr_open++)
			open[nr_open] = (struct box){ trail->labels[nr_open], i, nr_open };
		open[nr_open - 1].self += trail->stack->weight;
		open[nr_open - 1].weight += trail->stack->weight;
		open[nr_open - 1].nr_samples += trail->stack->nr_samples;

		while (nr_open > shared) {
			const struct box *box = &open[--nr_open];

			offer(boxes, box, limit);
			if (!nr_open)
				break;
			open[nr_open - 1].weight += box->weight;
			open[nr_open - 1].nr_samples += box->nr_samples;
		}
	}
	free(open);

	if (boxes->nr > limit)
		cut(boxes, limit);
	qsort(boxes->boxes, boxes->nr, sizeof(*boxes->boxes), compare_places);
}
