// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <stdlib.h>

#include "analysis/table.h"
#include "util/memory.h"
#include "util/progress.h"

static void make_key(struct row *key, const struct table *table, const struct task *task,
		     const struct frame *frame)
{
	bool by_place = table->by_function || (table->by_line && !frame->line);

	key->task = (struct task){
		table->by_command ? task->command : NULL, task->pid & table->task_mask.pid,
		task->tid & table->task_mask.tid, task->cpu & table->task_mask.cpu,
	};
	key->frame = (struct frame){ .line = table->by_line ? frame->line : NULL };
	if (by_place)
		key->frame.function = frame->function;
	if (by_place && !table->by_name) {
		key->frame.place = frame->place;
		key->frame.inlined = frame->inlined;
	}
	if (table->by_object || (by_place && !(table->by_name && frame->function))) {
		key->frame.object = frame->object;
		/* Both modes have an [unknown], and a stack through the two must count once. */
		key->frame.in_kernel = frame->in_kernel && !table->by_name;
	}
}

struct row *table_row_of(const struct table *table, const struct stack *stack, size_t position)
{
	struct row key;

	if (!stack->frames[position]->is_wanted)
		return NULL;
	make_key(&key, table, &stack->task, stack->frames[position]);
	return index_find(&table->index, &key);
}

/* One object stands for all of its name, or a stack through two would count twice. */
static const struct object *first_namesake(struct table *table, const struct object *object)
{
	const char *name = object->origin.kind == OBJECT_JIT ? "" : object->name;
	const struct object **first = pool_get(&table->namesakes, name, strlen(name) + 1);

	if (!*first)
		*first = object;
	return *first;
}

static void add_frame(struct table *table, const struct stack *stack, size_t position,
		      bool is_self)
{
	struct row key, *row;

	if (!stack->frames[position]->is_wanted)
		return;
	make_key(&key, table, &stack->task, stack->frames[position]);
	if (table->by_name && key.frame.object)
		key.frame.object = first_namesake(table, key.frame.object);
	row = index_get(&table->index, &key);
	if (is_self) {
		row->self += stack->weight;
		row->nr_samples += stack->nr_samples;
	}
	if (row->latest != stack) {
		row->children += stack->weight;
		row->nr_children += stack->nr_samples;
		row->nr_stacks++;
		row->latest = stack;
	}
}

static int compare_numbers(uint64_t left, uint64_t right)
{
	return (left > right) - (left < right);
}

/* Of two with the same children, the caller is likelier to have less of its own. */
static int compare_rows(const void *a, const void *b)
{
	const struct row *left = *(void *const *)a, *right = *(void *const *)b;
	int order = compare_numbers(right->children, left->children);

	if (!order)
		order = compare_numbers(left->self, right->self);
	if (!order && left->task.command)
		order = strcmp(left->task.command, right->task.command);
	if (!order)
		order = frame_compare(&left->frame, &right->frame);
	if (!order)
		order = compare_numbers(left->task.pid, right->task.pid);
	if (!order)
		order = compare_numbers(left->task.tid, right->task.tid);
	return order ? order : compare_numbers(left->task.cpu, right->task.cpu);
}

static void make(struct table *table, const struct event_profile *event, const struct keys *keys,
		 bool children, bool by_name)
{
	struct machine *machine = &event->profile->machine;

	*table = (struct table){
		.event = event,
		.keys = *keys,
		.children = children,
		.task_mask = {
			.pid = keys_have(keys, SORT_PID) ? NO_ID : 0,
			.tid = keys_have(keys, SORT_TID) ? NO_ID : 0,
			.cpu = keys_have(keys, SORT_CPU) ? NO_ID : 0,
		},
		.by_command = keys_have(keys, SORT_COMM),
		.by_object = keys_have(keys, SORT_DSO),
		.by_function = keys_have(keys, SORT_SYM),
		.by_line = keys_have(keys, SORT_SRCLINE),
		.by_name = by_name,
		.index = { offsetof(struct row, process), sizeof(struct row) },
		.namesakes = { sizeof(struct object *) },
	};
	for (size_t i = 0; i < event->stacks.nr; i++) {
		const struct stack *stack = event->stacks.items[i];
		size_t self = profile_self(event->profile, stack);
		size_t end = children ? stack->depth : self + 1;

		for (size_t at = children ? 0 : self; at < end; at++)
			add_frame(table, stack, at, at == self);
		if (!(i % 4096))
			progress_update(i, event->stacks.nr);
	}

	table->rows = (struct row **)table->index.items;
	table->nr = table->index.nr;
	for (size_t i = 0; i < table->nr; i++) {
		table->rows[i]->process = machine_command(machine, table->rows[i]->task.pid);
		table->rows[i]->thread = machine_command(machine, table->rows[i]->task.tid);
	}
	if (table->nr)
		qsort(table->rows, table->nr, sizeof(struct row *), compare_rows);
}

void table_make(struct table *table, const struct event_profile *event, const struct keys *keys,
		bool children)
{
	make(table, event, keys, children, false);
}

void table_make_by_name(struct table *table, const struct event_profile *event,
			const struct keys *keys, bool children)
{
	make(table, event, keys, children, true);
}

uint64_t table_weight(const struct table *table, const struct row *row)
{
	return table->children ? row->children : row->self;
}

char *table_cell(const struct row *row, enum sort_key key)
{
	const struct frame *frame = &row->frame;
	const char *mode = frame->in_kernel ? "[k]" : "[.]";

	switch (key) {
	case SORT_COMM:
		return copy_string(row->task.command);
	case SORT_PID:
		return format_string("%d:%s", (int)row->task.pid, row->process);
	case SORT_TID:
		return format_string("%d:%s", (int)row->task.tid, row->thread);
	case SORT_CPU:
		return format_string("%d", (int)row->task.cpu);
	case SORT_DSO:
		return copy_string(frame_object(frame));
	case SORT_SYM:
		if (!frame->function)
			return format_string("%s 0x%016" PRIx64, mode, frame->place);
		return format_string("%s %s%s", mode, frame->function,
				     frame->inlined ? " (inlined)" : "");
	default:
		return frame->line ? copy_string(frame->line) : frame_label(frame);
	}
}

void table_free(struct table *table)
{
	index_free(&table->index);
	pool_free(&table->namesakes);
}
