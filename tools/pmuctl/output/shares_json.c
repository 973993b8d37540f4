// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <stdlib.h>

#include "output/shares_json.h"

static const char *const end_names[NR_CHAIN_ENDS] = {
	[CHAIN_WHOLE] = "whole",
	[CHAIN_TOO_DEEP] = "too_deep",
	[CHAIN_NO_FRAME_POINTER] = "no_frame_pointer",
	[CHAIN_SHORT_STACK] = "short_stack",
	[CHAIN_NO_UNWIND_DATA] = "no_unwind_data",
	[CHAIN_UNREADABLE_STACK] = "unreadable_stack",
	[CHAIN_UNKNOWN] = "unknown",
};

static json_t *id_to_json(uint64_t id)
{
	return id == NO_ID ? json_null() : to_json_count(id);
}

/* An offset is text, since many readers keep only 53 bits of a number. */
static void put_function(json_t *object, const struct frame *frame)
{
	char offset[sizeof("0xffffffffffffffff")];

	snprintf(offset, sizeof(offset), "0x%" PRIx64, frame->place);
	json_put(object, "sym", to_json_text(frame->function));
	json_put(object, "offset", to_json_text(frame->function ? NULL : offset));
	json_put(object, "inlined", json_boolean(frame->inlined));
}

static void put_object(json_t *object, const struct frame *frame)
{
	json_put(object, "dso", to_json_text(frame->object ? frame->object->name : NULL));
	json_put(object, "kernel", json_boolean(frame->in_kernel));
}

static void put_key(json_t *object, const struct row *row, enum sort_key key)
{
	const struct frame *frame = &row->frame;

	switch (key) {
	case SORT_COMM:
		json_put(object, "comm", to_json_text(row->task.command));
		break;
	case SORT_PID:
		json_put(object, "pid", id_to_json(row->task.pid));
		json_put(object, "process", to_json_text(row->process));
		break;
	case SORT_TID:
		json_put(object, "tid", id_to_json(row->task.tid));
		json_put(object, "thread", to_json_text(row->thread));
		break;
	case SORT_CPU:
		json_put(object, "cpu", id_to_json(row->task.cpu));
		break;
	case SORT_DSO:
		put_object(object, frame);
		break;
	case SORT_SYM:
		put_function(object, frame);
		put_object(object, frame);
		break;
	default:
		json_put(object, "srcline", to_json_text(frame->line));
		if (!frame->line) {
			put_function(object, frame);
			put_object(object, frame);
		}
	}
}

/* A list with depths, since chains nest deeper than readers of JSON will go. */
static json_t *tree_to_json(struct tree tree, uint64_t total)
{
	json_t *array = json_array();

	for (size_t i = 0; i < tree.nr; i++) {
		const struct branch *branch = &tree.branches[i];
		json_t *object = to_json_weight(branch->weight, branch->nr_samples, total);

		json_put(object, "depth", to_json_count(branch->depth));
		put_function(object, branch->frame);
		put_object(object, branch->frame);
		if (branch->frame->line)
			json_put(object, "srcline", to_json_text(branch->frame->line));
		json_push(array, object);
	}
	free(tree.branches);
	return array;
}

static json_t *rows_to_json(const struct table *table, const struct layout *layout)
{
	uint64_t total = layout_total(layout, table->event);
	size_t nr = layout_nr_rows(layout, table);
	json_t *array = json_array();
	struct forest forest;

	layout_init_forest(layout, &forest, table);
	for (size_t i = 0; i < nr; i++) {
		const struct row *row = table->rows[i];
		json_t *object = json_object();

		for (size_t at = 0; at < table->keys.nr; at++)
			put_key(object, row, table->keys.order[at]);
		json_put(object, "self", to_json_weight(row->self, row->nr_samples, total));
		if (table->children)
			json_put(object, "children",
				 to_json_weight(row->children, row->nr_children, total));
		if (layout->order != TREE_NONE && table->event->has_chains)
			json_put(object, "tree", tree_to_json(forest_grow(&forest, i), total));
		json_push(array, object);
	}
	forest_free(&forest);
	return array;
}

json_t *shares_to_json(const struct table *table, const struct layout *layout)
{
	const struct event_profile *event = table->event;
	json_t *object = json_object(), *chains = event->has_chains ? json_object() : json_null();

	json_put(object, "event", to_json_text(event->name));
	json_put(object, "samples", to_json_count(event->nr_total));
	json_put(object, "period", to_json_count(event->total_weight));
	json_put(object, "lost_samples", to_json_count(event->nr_lost));
	json_put(object, "passed", to_json_weight(event->weight, event->nr_samples,
						  event->total_weight));
	for (size_t end = 0; event->has_chains && end < NR_CHAIN_ENDS; end++)
		json_put(chains, end_names[end], to_json_count(event->nr_by_end[end]));
	json_put(object, "chains", chains);
	json_put(object, "rows", rows_to_json(table, layout));
	return object;
}
