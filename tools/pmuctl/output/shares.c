// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <stdlib.h>

#include "output/columns.h"
#include "output/shares.h"
#include "util/memory.h"
#include "util/text.h"

#define TREE_MARGIN	"            "
#define BRANCH_INDENT	"          "

struct unnamed {
	const struct object *object;
	uint64_t weight;
};

/* Spread over many addresses, a stripped library's share is easily missed. */
static void print_unnamed(FILE *file, const struct event_profile *event)
{
	struct index objects = { sizeof(struct object *), sizeof(struct unnamed) };
	const struct unnamed *most = NULL;
	uint64_t weight = 0;

	for (size_t i = 0; i < event->stacks.nr; i++) {
		const struct stack *stack = event->stacks.items[i];
		const struct frame *frame = stack->frames[0];
		struct unnamed *own;

		if (frame->function || !frame->object || frame->object->origin.kind != OBJECT_FILE)
			continue;
		own = index_get(&objects, &frame->object);
		own->weight += stack->weight;
		weight += stack->weight;
		most = most && most->weight >= own->weight ? most : own;
	}
	if (most && percent_of(weight, event->total_weight) >= 1) {
		fprintf(file, "# Without names: %.2f%%, most in ",
			percent_of(weight, event->total_weight));
		text_print(file, most->object->name, "");
		fputs(" (its debug symbols would name them)\n", file);
	}
	index_free(&objects);
}

static void print_summary(FILE *file, const struct event_profile *event)
{
	uint64_t nr_unknown = event->nr_by_end[CHAIN_UNKNOWN];

	fprintf(file, "# Samples: %" PRIu64 " of event '", event->nr_total);
	text_print(file, event->name, "");
	fprintf(file, "'\n# Lost samples: %" PRIu64 "\n# Event count: %" PRIu64 "\n",
		event->nr_lost, event->total_weight);
	if (event->nr_samples != event->nr_total)
		fprintf(file, "# Passed the filters: %" PRIu64 " samples, %.2f%% of the count\n",
			event->nr_samples, percent_of(event->weight, event->total_weight));
	if (event->has_chains)
		fprintf(file, "# Chains cut short: %.2f%%\n",
			percent_of(profile_nr_cut(event), event->nr_samples));
	if (nr_unknown)
		fprintf(file, "# Perhaps cut short too: %.2f%%\n",
			percent_of(nr_unknown, event->nr_samples));
	print_unnamed(file, event);
	fputs("#\n", file);
}

static void add_columns(struct columns *columns, const struct table *table)
{
	if (table->children)
		columns_add(columns, "Children", true);
	columns_add(columns, table->children ? "Self" : "Overhead", true);
	columns_add(columns, "Samples", true);
	if (columns->separator) {
		columns_add(columns, "Period", true);
		columns_add(columns, "Event", false);
	}
	for (size_t i = 0; i < table->keys.nr; i++)
		columns_add(columns, keys_heading(table->keys.order[i]),
			    table->keys.order[i] == SORT_CPU);
}

static char **fill_cells(char **cells, const struct table *table, const struct row *row,
			 const struct layout *layout)
{
	const char *sign = layout->separator ? "" : "%";
	uint64_t total = layout_total(layout, table->event);
	char **cell = cells;

	if (table->children)
		*cell++ = format_string("%.2f%s", percent_of(row->children, total), sign);
	*cell++ = format_string("%.2f%s", percent_of(row->self, total), sign);
	*cell++ = format_string("%" PRIu64, row->nr_samples);
	if (layout->separator) {
		*cell++ = format_string("%" PRIu64, row->self);
		*cell++ = copy_string(table->event->name);
	}
	for (size_t i = 0; i < table->keys.nr; i++)
		*cell++ = table_cell(row, table->keys.order[i]);
	return cells;
}

static void print_frame(FILE *file, const struct frame *frame)
{
	char *label = frame_label(frame);

	text_print(file, label, "");
	free(label);
	if (frame->line) {
		fputc(' ', file);
		text_print(file, frame->line, "");
	}
	fputs(frame->inlined ? " (inlined)\n" : "\n", file);
}

/* As in perf, a branch with all of its parent's weight stands right below it. */
static void print_tree(FILE *file, const struct tree *tree, uint64_t total)
{
	const struct branch **above = allocate(tree->nr, sizeof(struct branch *));

	for (size_t i = 0; i < tree->nr; i++) {
		const struct branch *branch = &tree->branches[i];

		fputs(TREE_MARGIN, file);
		for (size_t depth = 0; depth < branch->depth; depth++) {
			if (!above[depth]->is_all)
				fputs(above[depth]->is_last ? " " BRANCH_INDENT : "|" BRANCH_INDENT,
				      file);
			else if (!depth)
				fputs("   ", file);
		}
		if (!branch->is_all)
			fprintf(file, "%c--%.2f%%--", branch->is_last ? ' ' : '|',
				percent_of(branch->weight, total));
		else if (!branch->depth)
			fputs("---", file);
		print_frame(file, branch->frame);
		above[branch->depth] = branch;
	}
	fputs(tree->nr ? "\n" : "", file);
	free(above);
}

static bool repeats_row(const struct tree *tree, const struct table *table)
{
	return tree->nr == 1 && tree->branches->is_all && table->by_function;
}

void shares_print(FILE *file, const struct table *table, const struct layout *layout,
		  bool is_first)
{
	struct columns columns = { layout->separator };
	size_t nr = layout_nr_rows(layout, table);
	char *cells[COLUMNS_MAX];
	struct forest forest;

	add_columns(&columns, table);
	if (!layout->separator) {
		for (size_t i = 0; i < nr; i++)
			columns_measure(&columns, fill_cells(cells, table, table->rows[i], layout));
		fputs(is_first ? "" : "\n", file);
		if (!layout->is_quiet)
			print_summary(file, table->event);
	}
	if (!layout->is_quiet && (is_first || !layout->separator))
		columns_print_headings(file, &columns);

	layout_init_forest(layout, &forest, table);
	for (size_t i = 0; i < nr; i++) {
		struct tree tree = forest_grow(&forest, i);

		columns_print(file, &columns, fill_cells(cells, table, table->rows[i], layout));
		if (!repeats_row(&tree, table))
			print_tree(file, &tree, layout_total(layout, table->event));
		free(tree.branches);
	}
	forest_free(&forest);
}
