// SPDX-License-Identifier: GPL-2.0-only
/*
 * No whole tree is ever built. A row's paths are split by their next frame, and
 * only the parts that are heavy enough to be shown are split again.
 */
#include <stdlib.h>

#include "analysis/tree.h"
#include "util/memory.h"
#include "util/progress.h"

/* Paths are gathered in about so many passes over the stacks, which trades time for memory. */
#define NR_PASSES	4
#define LEAST_ROOM	(1UL << 16)

/* What is left to walk of a stack. */
struct path {
	struct path *next;
	const struct stack *stack;
	uint32_t at;
	uint32_t left;
};

struct bundle {
	struct branch branch;		/* its frame is the key */
	struct path *paths;
};

struct agenda {
	struct bundle *bundles;
	size_t nr;
};

static bool has_tree(const struct forest *forest, const struct row *row)
{
	return forest->order != TREE_NONE && forest->table->event->has_chains &&
	       table_weight(forest->table, row) >= forest->least;
}

void forest_init(struct forest *forest, const struct table *table, enum tree_order order,
		 uint64_t least)
{
	size_t nr_paths = 0;

	*forest = (struct forest){ table, order, least };
	for (size_t i = 0; i < table->nr && has_tree(forest, table->rows[i]); i++)
		nr_paths += table->rows[i]->nr_stacks;
	forest->room = nr_paths / NR_PASSES + LEAST_ROOM;
}

/* With its own weight alone, a row's paths are whole stacks, with what is inlined in it. */
static struct path path_from(const struct forest *forest, const struct stack *stack, size_t at)
{
	bool upwards = forest->order == TREE_CALLEE;

	if (!forest->table->children)
		return (struct path){ NULL, stack, upwards ? 0 : stack->depth - 1, stack->depth };
	return (struct path){ NULL, stack, at, upwards ? stack->depth - at : at + 1 };
}

/* A row that is gathering has a list that ends in this. */
static struct path end_of_list;

/* Of a row's places in a stack, the first that the walk meets counts. */
static struct path *gather_stack(const struct forest *forest, const struct stack *stack,
				 struct path *room)
{
	const struct table *table = forest->table;
	size_t nr = table->children ? stack->depth : 1;

	for (size_t i = 0; i < nr; i++) {
		size_t at = !table->children ? profile_self(table->event->profile, stack) :
			    forest->order == TREE_CALLEE ? i : nr - 1 - i;
		struct row *row = table_row_of(table, stack, at);

		if (!row || !row->paths || row->paths->stack == stack)
			continue;
		*room = path_from(forest, stack, at);
		room->next = row->paths;
		row->paths = room++;
	}
	return room;
}

static void gather(struct forest *forest, size_t first)
{
	const struct table *table = forest->table;
	const struct recording *recording = table->event->profile->machine.recording;
	const struct pool *stacks = &table->event->stacks;
	size_t end = first, nr = 0;
	struct path *room;

	for (; end < table->nr && has_tree(forest, table->rows[end]); end++) {
		size_t most = table->rows[end]->nr_stacks;

		if (nr && nr + most > forest->room)
			break;
		nr += most;
		table->rows[end]->paths = &end_of_list;
	}

	free(forest->paths);
	forest->paths = allocate(nr, sizeof(*forest->paths));
	forest->end_row = end;
	room = forest->paths;
	if (recording)
		progress_begin("tracing calls in", recording->path);
	for (size_t i = 0; i < stacks->nr; i++) {
		room = gather_stack(forest, stacks->items[i], room);
		if (!(i % 4096))
			progress_update(i, stacks->nr);
	}
	progress_end();
}

/* Lightest first, since the agenda is taken from its end. */
static int compare_bundles(const void *a, const void *b)
{
	const struct branch *left = a, *right = b;

	if (left->weight != right->weight)
		return left->weight < right->weight ? -1 : 1;
	return frame_compare(right->frame, left->frame);
}

static void split(const struct forest *forest, struct agenda *agenda, struct path *paths,
		  size_t depth, uint64_t weight)
{
	struct index bundles = { sizeof(struct frame *), sizeof(struct bundle) };
	struct bundle *bundle = NULL;
	size_t first = agenda->nr;

	for (struct path *path = paths, *next; path != &end_of_list; path = next) {
		const struct stack *stack = path->stack;

		next = path->next;
		if (!path->left)
			continue;
		if (!bundle || bundle->branch.frame != stack->frames[path->at])
			bundle = index_get(&bundles, &stack->frames[path->at]);
		bundle->branch.weight += stack->weight;
		bundle->branch.nr_samples += stack->nr_samples;
		path->next = bundle->paths ? bundle->paths : &end_of_list;
		bundle->paths = path;
		path->at += forest->order == TREE_CALLEE ? 1 : -1;
		path->left--;
	}

	for (size_t i = 0; i < bundles.nr; i++) {
		bundle = bundles.items[i];
		if (bundle->branch.weight < forest->least)
			continue;
		bundle->branch.depth = depth;
		bundle->branch.is_all = bundle->branch.weight == weight && bundles.nr == 1;
		agenda->bundles = grow(agenda->bundles, agenda->nr, sizeof(*bundle));
		agenda->bundles[agenda->nr++] = *bundle;
	}
	index_free(&bundles);
	if (agenda->nr == first)
		return;
	qsort(agenda->bundles + first, agenda->nr - first, sizeof(*bundle), compare_bundles);
	agenda->bundles[first].branch.is_last = true;
}

struct tree forest_grow(struct forest *forest, size_t index)
{
	struct row *row = forest->table->rows[index];
	struct agenda agenda = {};
	struct tree tree = {};

	if (!has_tree(forest, row))
		return tree;
	if (index >= forest->end_row)
		gather(forest, index);
	split(forest, &agenda, row->paths, 0, table_weight(forest->table, row));
	row->paths = NULL;

	while (agenda.nr) {
		struct bundle bundle = agenda.bundles[--agenda.nr];

		tree.branches = grow(tree.branches, tree.nr, sizeof(*tree.branches));
		tree.branches[tree.nr++] = bundle.branch;
		split(forest, &agenda, bundle.paths, bundle.branch.depth + 1, bundle.branch.weight);
	}
	free(agenda.bundles);
	return tree;
}

void forest_free(struct forest *forest)
{
	for (size_t i = 0; i < forest->end_row; i++)
		forest->table->rows[i]->paths = NULL;
	free(forest->paths);
}
