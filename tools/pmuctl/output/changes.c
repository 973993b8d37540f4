// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <stdlib.h>

#include "output/changes.h"
#include "output/columns.h"
#include "util/memory.h"
#include "util/text.h"

static const char *const side_names[NR_SIDES] = { "before", "after" };

static double share_of(const struct comparison *comparison, const struct layout *layout,
		       const struct change *change, enum side side)
{
	return percent_of(change->weights[side], layout_total(layout, comparison->events[side]));
}

static bool is_shown(const struct comparison *comparison, const struct layout *layout,
		     const struct change *change)
{
	return share_of(comparison, layout, change, BEFORE) >= layout->row_limit ||
	       share_of(comparison, layout, change, AFTER) >= layout->row_limit;
}

static bool went_down(const struct change *change)
{
	return change->weights[AFTER] < change->weights[BEFORE];
}

/* The weight before must not be 0. */
static double growth_of(const struct change *change)
{
	double size = percent_of(change_size(change), change->weights[BEFORE]);

	return went_down(change) ? -size : size;
}

static char *show_growth(const struct change *change, bool is_csv)
{
	if (!change->weights[BEFORE])
		return copy_string(is_csv ? "" : change->weights[AFTER] ? "new" : "none");
	if (!change->weights[AFTER] && !is_csv)
		return copy_string("gone");
	return format_string(is_csv ? "%.2f" : "%+.1f%%", growth_of(change));
}

static char *show_size(const struct change *change, bool is_csv)
{
	return format_string("%s%s%" PRIu64, !is_csv && change_is_noise(change) ? "~" : "",
			     went_down(change) ? "-" : is_csv ? "" : "+", change_size(change));
}

static char **fill_cells(char **cells, const struct comparison *comparison,
			 const struct layout *layout, const struct change *change)
{
	double before = share_of(comparison, layout, change, BEFORE);
	double after = share_of(comparison, layout, change, AFTER);
	bool is_csv = layout->separator;
	const char *name = change->names;
	char **cell = cells;

	*cell++ = format_string("%" PRIu64, change->weights[BEFORE]);
	*cell++ = format_string("%" PRIu64, change->weights[AFTER]);
	*cell++ = show_size(change, is_csv);
	*cell++ = show_growth(change, is_csv);
	*cell++ = format_string(is_csv ? "%.2f" : "%.2f%%", before);
	*cell++ = format_string(is_csv ? "%.2f" : "%.2f%%", after);
	*cell++ = format_string(is_csv ? "%.2f" : "%+.2f", after - before);
	if (is_csv) {
		*cell++ = format_string("%d", change_is_noise(change));
		*cell++ = copy_string(comparison->events[BEFORE]->name);
	}
	for (size_t i = 0; i < comparison->keys.nr; i++, name += strlen(name) + 1)
		*cell++ = copy_string(name);
	return cells;
}

static void add_columns(struct columns *columns, const struct keys *keys)
{
	static const char *const numbers[] = {
		"Before", "After", "Change", "Growth", "Old share", "New share", "Points",
	};

	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		columns_add(columns, numbers[i], true);
	if (columns->separator) {
		columns_add(columns, "Noise", true);
		columns_add(columns, "Event", false);
	}
	for (size_t i = 0; i < keys->nr; i++)
		columns_add(columns, keys_heading(keys->order[i]), false);
}

static void sum_up(struct change *total, const struct comparison *comparison)
{
	for (enum side side = BEFORE; side < NR_SIDES; side++) {
		total->weights[side] = comparison->events[side]->weight;
		total->nr_samples[side] = comparison->events[side]->nr_samples;
	}
}

static void print_summary(FILE *file, const struct comparison *comparison)
{
	struct change total;
	char *size, *growth;

	sum_up(&total, comparison);
	size = show_size(&total, false);
	growth = show_growth(&total, false);
	fputs("# Event '", file);
	text_print(file, comparison->events[BEFORE]->name, "");
	fputs("'\n", file);
	for (enum side side = BEFORE; side < NR_SIDES; side++) {
		fprintf(file, "# %s %" PRIu64 " in %" PRIu64 " samples of ",
			side == BEFORE ? "Before:" : "After: ", total.weights[side],
			total.nr_samples[side]);
		text_print(file, comparison->events[side]->profile->machine.recording->path, "");
		fputc('\n', file);
	}
	fprintf(file, "# Change: %s (%s); ~ marks one that may be sampling noise\n#\n", size,
		growth);
	free(size);
	free(growth);
}

void changes_print(FILE *file, const struct comparison *comparison, const struct layout *layout,
		   bool is_first)
{
	struct columns columns = { layout->separator };
	char *cells[COLUMNS_MAX];

	add_columns(&columns, &comparison->keys);
	for (size_t i = 0; i < comparison->nr; i++)
		columns_measure(&columns,
				fill_cells(cells, comparison, layout, comparison->changes[i]));
	if (!layout->separator) {
		fputs(is_first ? "" : "\n", file);
		if (!layout->is_quiet)
			print_summary(file, comparison);
	}
	if (!layout->is_quiet && (is_first || !layout->separator))
		columns_print_headings(file, &columns);
	for (size_t i = 0; i < comparison->nr; i++) {
		const struct change *change = comparison->changes[i];

		if (is_shown(comparison, layout, change))
			columns_print(file, &columns,
				      fill_cells(cells, comparison, layout, change));
	}
}

static void put_change(json_t *object, const struct comparison *comparison,
		       const struct layout *layout, const struct change *change)
{
	for (enum side side = BEFORE; side < NR_SIDES; side++)
		json_put(object, side_names[side],
			 to_json_weight(change->weights[side], change->nr_samples[side],
					layout_total(layout, comparison->events[side])));
	json_put(object, "change",
		 json_integer((json_int_t)(change->weights[AFTER] - change->weights[BEFORE])));
	json_put(object, "growth_percent",
		 change->weights[BEFORE] ? json_real(growth_of(change)) : json_null());
	json_put(object, "points", json_real(share_of(comparison, layout, change, AFTER) -
					     share_of(comparison, layout, change, BEFORE)));
	json_put(object, "noise", json_boolean(change_is_noise(change)));
}

json_t *changes_to_json(const struct comparison *comparison, const struct layout *layout)
{
	json_t *object = json_object(), *rows = json_array();
	struct change total;

	sum_up(&total, comparison);
	for (size_t i = 0; i < comparison->nr; i++) {
		const struct change *change = comparison->changes[i];
		const char *name = change->names;
		json_t *row;

		if (!is_shown(comparison, layout, change))
			continue;
		row = json_object();
		for (size_t at = 0; at < comparison->keys.nr; at++, name += strlen(name) + 1)
			json_put(row, keys_name(comparison->keys.order[at]), to_json_text(name));
		put_change(row, comparison, layout, change);
		json_push(rows, row);
	}
	json_put(object, "event", to_json_text(comparison->events[BEFORE]->name));
	put_change(object, comparison, layout, &total);
	json_put(object, "rows", rows);
	return object;
}
