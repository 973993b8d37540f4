// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "live/display.h"
#include "live/notices.h"
#include "output/screen.h"
#include "util/memory.h"
#include "util/percent.h"

#define GAP		2
#define NUMBER_WIDTH	9
#define GAUGE_WIDTH	10
#define LEAST_CELL	8
#define HOT_SHARE	5	/* percent */
#define WARM_SHARE	0.5

/* A smaller window does without the gauges, the samples, or the lines around the table. */
#define COLUMNS_FOR_GAUGES	90
#define COLUMNS_FOR_SAMPLES	60
#define LINES_FOR_FRAME		6

static const char *const help[] = {
	"q, Ctrl-C     quit",
	"Up, Down      scroll; also k, j, PgUp, PgDn, Home and End",
	"Left, Right   scroll long names",
	"s, S          the next sort, or the one before",
	"e, Tab        the next event",
	"c             children's shares on or off, with -g",
	"/             keep the rows that contain a text; Esc clears it",
	"p, Space      pause, or go on",
	"z             zero the samples, and read all names again",
	"n             notices",
	"h, ?          this help",
};

static bool has_frame(void)
{
	return LINES >= LINES_FOR_FRAME;
}

/* Above them are the title, the totals and the headings; below, the keys. */
int display_page_size(void)
{
	return has_frame() ? LINES - 4 : LINES;
}

/* It frees the text. */
static int put_made(int row, int column, enum style style, char *text)
{
	column = screen_put(row, column, INT_MAX, style, text);
	free(text);
	return column;
}

static int clamp(int value, int most)
{
	return MAX(0, MIN(value, most));
}

static double share_of(const struct view *view, uint64_t weight)
{
	return percent_of(weight, view->sum.total_weight);
}

static void draw_title(const struct view *view)
{
	const struct feed *feed = view->feed;
	int column;

	screen_fill(0, COLS, STYLE_BAR);
	column = put_made(0, 0, STYLE_BAR, format_string(" pmuctl top  %s%s",
							 feed->is_paused ? "PAUSED  " : "",
							 view->sum.name));
	if (feed->events.nr > 1)
		column = put_made(0, column, STYLE_BAR, format_string(" (%zu of %zu)",
								      view->event + 1,
								      feed->events.nr));
	put_made(0, column, STYLE_BAR, format_string(" for %s", feed->target));
}

static void draw_totals(const struct view *view)
{
	uint64_t nr_cut = profile_nr_cut(&view->sum);
	struct tally tally = window_tally(&view->feed->window);
	int column;

	column = put_made(1, 1, STYLE_PLAIN, format_string("%" PRIu64 " samples in %.1f s, ",
							   view->sum.nr_total,
							   (double)tally.duration / 1e9));
	column = put_made(1, column, tally.nr_lost ? STYLE_WARNING : STYLE_PLAIN,
			  format_string("%" PRIu64 " lost, ", tally.nr_lost));
	column = put_made(1, column, tally.nr_throttles ? STYLE_WARNING : STYLE_PLAIN,
			  format_string("throttled %" PRIu64 " times", tally.nr_throttles));
	if (view->sum.nr_samples != view->sum.nr_total)
		column = put_made(1, column, STYLE_PLAIN,
				  format_string(", %.1f%% pass the filters",
						share_of(view, view->sum.weight)));
	if (nr_cut)
		put_made(1, column, STYLE_WARNING,
			 format_string(", %.1f%% of chains cut short",
				       percent_of(nr_cut, view->sum.nr_samples)));
}

static int draw_share(int line, int column, double share)
{
	enum style style = share >= HOT_SHARE ? STYLE_HOT :
			   share >= WARM_SHARE ? STYLE_WARM : STYLE_PLAIN;

	return put_made(line, column, style, format_string("%*.2f%%", NUMBER_WIDTH - 1, share));
}

static int draw_number_heading(int line, int column, const char *heading)
{
	return put_made(line, column, STYLE_HEADING, format_string("%*s", NUMBER_WIDTH, heading));
}

/* Returns the column at which the cells begin. */
static int draw_number_headings(const struct view *view, int line)
{
	int column = view->children ? draw_number_heading(line, 0, "Children") : 0;

	column = draw_number_heading(line, column, view->children ? "Self" : "Overhead");
	if (COLS >= COLUMNS_FOR_GAUGES)
		column += 1 + GAUGE_WIDTH;
	if (COLS >= COLUMNS_FOR_SAMPLES)
		column = draw_number_heading(line, column, "Samples");
	return column + GAP;
}

static void draw_numbers(const struct view *view, int line, const struct row *row)
{
	double share = share_of(view, table_weight(&view->table, row));
	int column = draw_share(line, 0, share);

	if (view->children)
		column = draw_share(line, column, share_of(view, row->self));
	if (COLS >= COLUMNS_FOR_GAUGES) {
		double most = share_of(view, table_weight(&view->table, view->table.rows[0]));

		screen_put_gauge(line, column + 1, GAUGE_WIDTH, STYLE_FAINT,
				 most > 0 ? share / most : 0);
		column += 1 + GAUGE_WIDTH;
	}
	if (COLS >= COLUMNS_FOR_SAMPLES)
		put_made(line, column, STYLE_PLAIN,
			 format_string("%*" PRIu64, NUMBER_WIDTH, row->nr_samples));
}

static char *make_cell(const struct row *row, enum sort_key key)
{
	return row ? table_cell(row, key) : copy_string(keys_heading(key));
}

/* By the rows in sight. Returns the width of them all. */
static int measure_cells(const struct view *view, int nr_shown, int widths[NR_SORT_KEYS])
{
	int sum = 0;

	for (size_t key = 0; key < view->keys.nr; key++) {
		widths[key] = 0;
		for (int i = -1; i < nr_shown; i++) {
			char *cell = make_cell(i < 0 ? NULL : view->rows[view->down + i],
					       view->keys.order[key]);
			int width = screen_width(cell);

			widths[key] = MAX(widths[key], width);
			free(cell);
		}
		sum += widths[key] + GAP;
	}
	return sum - GAP;
}

/* One long name must not push the later columns out of sight. */
static void narrow_cells(const struct view *view, int widths[NR_SORT_KEYS])
{
	int most = MAX(LEAST_CELL, COLS / (int)(view->keys.nr + 1));

	for (size_t key = 0; key + 1 < view->keys.nr; key++)
		widths[key] = MIN(widths[key], most);
}

/* With no row, the headings. The numbers cover any cells that are scrolled under them. */
static void draw_row(const struct view *view, int line, const struct row *row, int start,
		     const int widths[NR_SORT_KEYS])
{
	enum style style = !row ? STYLE_HEADING : row->frame.in_kernel ? STYLE_KERNEL : STYLE_PLAIN;
	int column = start - view->across;

	if (!row)
		screen_fill(line, COLS, style);
	for (size_t key = 0; key < view->keys.nr; key++) {
		char *cell = make_cell(row, view->keys.order[key]);

		screen_put(line, column, widths[key], style, cell);
		column += widths[key] + GAP;
		free(cell);
	}
	screen_fill(line, start, row ? STYLE_PLAIN : STYLE_HEADING);
	if (row)
		draw_numbers(view, line, row);
	else
		draw_number_headings(view, line);
}

static const char *explain_emptiness(const struct view *view)
{
	if (view->table.nr)
		return "No row contains the filter's text.";
	return view->feed->window.nr ? "No samples came." : "Collecting samples...";
}

static void draw_table(struct view *view)
{
	int first = has_frame() ? 3 : 0, widths[NR_SORT_KEYS], nr_shown, excess;
	int start = draw_number_headings(view, -1);

	view->down = clamp(view->down, (int)view->nr_rows - display_page_size());
	nr_shown = MIN((int)view->nr_rows - view->down, display_page_size());
	excess = start + measure_cells(view, nr_shown, widths) - COLS;
	view->across = clamp(view->across, excess);
	if (excess > 0 && !view->across)
		narrow_cells(view, widths);

	draw_row(view, first - 1, NULL, start, widths);
	for (int i = 0; i < nr_shown; i++)
		draw_row(view, first + i, view->rows[view->down + i], start, widths);
	if (!nr_shown)
		screen_put(first, 1, INT_MAX, STYLE_FAINT, explain_emptiness(view));
}

static int draw_paragraphs(int line, const char *const *texts, size_t nr, int spacing)
{
	for (size_t i = 0; i < nr; i++)
		line = screen_put_wrapped(line, STYLE_PLAIN, texts[i]) + spacing;
	return line;
}

static void draw_text(struct view *view, const char *const *texts, size_t nr, int spacing)
{
	int first = has_frame() ? 2 : 0;
	int height = draw_paragraphs(LINES, texts, nr, spacing) - LINES - spacing;

	view->text_down = clamp(view->text_down, height - display_page_size());
	draw_paragraphs(first - view->text_down, texts, nr, spacing);
}

static void draw_notices(struct view *view)
{
	static const char *const none[] = { "There are no notices." };
	const struct words *kept = notices_kept();

	view->nr_notices_seen = notices_count();
	draw_text(view, kept->nr ? (const char *const *)kept->words : none, MAX(kept->nr, 1), 1);
}

static void draw_footer(const struct view *view)
{
	const struct words *kept = notices_kept();
	size_t nr_new = notices_count() - view->nr_notices_seen;
	int line = LINES - 1, column = 1;

	screen_fill(line, COLS, STYLE_PLAIN);
	if (view->mode == VIEW_HELP || view->mode == VIEW_NOTICES) {
		screen_put(line, column, INT_MAX, STYLE_FAINT, "Arrows scroll; other keys go back");
		return;
	}
	if (view->mode == VIEW_TYPING || *view->filter)
		column = put_made(line, column, STYLE_BAR,
				  format_string("/%s%s  %.2f%%", view->filter,
						view->mode == VIEW_TYPING ? "_" : "",
						share_of(view, view->weight))) + GAP;
	if (view->mode == VIEW_TYPING)
		screen_put(line, column, INT_MAX, STYLE_FAINT, "Enter keep  Esc clear");
	else if (nr_new)
		put_made(line, column, STYLE_WARNING,
			 format_string("h help  n %zu new notice%s: %s", nr_new,
				       nr_new > 1 ? "s" : "", kept->words[kept->nr - 1]));
	else
		screen_put(line, column, INT_MAX, STYLE_FAINT,
			   "q quit  s sort  e event  / filter  p pause  z zero  h help");
}

void display_draw(struct view *view)
{
	erase();
	if (view->mode == VIEW_HELP)
		draw_text(view, help, ARRAY_SIZE(help), 0);
	else if (view->mode == VIEW_NOTICES)
		draw_notices(view);
	else
		draw_table(view);

	if (has_frame()) {
		draw_title(view);
		screen_fill(1, COLS, STYLE_PLAIN);
		draw_totals(view);
	}
	if (has_frame() || view->mode == VIEW_TYPING)
		draw_footer(view);
	refresh();
}
