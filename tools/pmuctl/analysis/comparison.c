// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "analysis/comparison.h"
#include "events/names.h"
#include "util/memory.h"

bool comparison_is_fair(const struct perf_event_attr *before, const struct perf_event_attr *after)
{
	bool both_clocks = event_is_clock(before->type, before->config) &&
			   event_is_clock(after->type, after->config);

	return (both_clocks || (before->type == after->type && before->config == after->config &&
				before->config1 == after->config1)) &&
	       before->exclude_user == after->exclude_user &&
	       before->exclude_kernel == after->exclude_kernel;
}

/* Neither a JIT's pid nor an offset is the same from one run to the next. */
static void put_name(FILE *names, const struct row *row, enum sort_key key)
{
	const struct frame *frame = &row->frame;
	bool is_jit = frame->object && frame->object->origin.kind == OBJECT_JIT;
	const char *object = is_jit ? "[JIT]" : frame_object(frame);

	if (key == SORT_COMM)
		fputs(row->task.command, names);
	else if (key == SORT_DSO)
		fputs(object, names);
	else if (key == SORT_SRCLINE && frame->line)
		fputs(frame->line, names);
	else if (frame->function)
		fputs(frame->function, names);
	else
		fprintf(names, "(unnamed in %s)", object);
	fputc('\0', names);
}

static void add_side(struct comparison *comparison, enum side side, bool children)
{
	struct table table;

	table_make_by_name(&table, comparison->events[side], &comparison->keys, children);
	for (size_t i = 0; i < table.nr; i++) {
		const struct row *row = table.rows[i];
		struct change *change;
		size_t size;
		char *names;
		FILE *out = check_memory(open_memstream(&names, &size));

		for (size_t at = 0; at < table.keys.nr; at++)
			put_name(out, row, table.keys.order[at]);
		check_memory(fclose(out) ? NULL : names);
		change = pool_get(&comparison->pool, names, size);
		change->weights[side] += row->children;
		change->nr_samples[side] += row->nr_children;
		free(names);
	}
	table_free(&table);
}

uint64_t change_size(const struct change *change)
{
	const uint64_t *weights = change->weights;

	return weights[AFTER] > weights[BEFORE] ? weights[AFTER] - weights[BEFORE] :
						  weights[BEFORE] - weights[AFTER];
}

/* Within two standard deviations, if the numbers of samples follow Poisson's law. */
bool change_is_noise(const struct change *change)
{
	double size = (double)change_size(change), variance = 0;

	for (enum side side = BEFORE; side < NR_SIDES; side++) {
		double weight = (double)change->weights[side];

		if (change->nr_samples[side])
			variance += weight * weight / (double)change->nr_samples[side];
	}
	return size * size <= 4 * variance;
}

static int compare_changes(const void *a, const void *b, void *context)
{
	const struct change *left = *(void *const *)a, *right = *(void *const *)b;
	const char *name = left->names, *other = right->names;
	const struct keys *keys = context;
	int order = 0;

	if (change_size(left) != change_size(right))
		return change_size(left) > change_size(right) ? -1 : 1;
	for (size_t i = 0; !order && i < keys->nr; i++) {
		order = strcmp(name, other);
		name += strlen(name) + 1;
		other += strlen(other) + 1;
	}
	return order;
}

void comparison_make(struct comparison *comparison, const struct event_profile *before,
		     const struct event_profile *after, const struct keys *keys, bool children)
{
	*comparison = (struct comparison){
		{ before, after }, *keys, .pool = { offsetof(struct change, names) }
	};
	add_side(comparison, BEFORE, children);
	add_side(comparison, AFTER, children);
	comparison->changes = (struct change **)comparison->pool.items;
	comparison->nr = comparison->pool.nr;
	if (comparison->nr)
		qsort_r(comparison->changes, comparison->nr, sizeof(struct change *),
			compare_changes, &comparison->keys);
}

void comparison_free(struct comparison *comparison)
{
	pool_free(&comparison->pool);
}
