// SPDX-License-Identifier: GPL-2.0-only
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

#include "live/display.h"
#include "live/input.h"
#include "output/screen.h"

#define CONTROL(letter)	((letter) & 0x1f)
#define ESCAPE		0x1b
#define DELETE		0x7f
#define SIDE_STEP	16
#define FAR_AWAY	(INT_MAX / 2)	/* the display brings it back */

static bool scroll_by_key(int *down, int key)
{
	switch (key) {
	case -KEY_UP:
	case 'k':
		--*down;
		return true;
	case -KEY_DOWN:
	case 'j':
		++*down;
		return true;
	case -KEY_PPAGE:
		*down -= display_page_size();
		return true;
	case -KEY_NPAGE:
		*down += display_page_size();
		return true;
	case -KEY_HOME:
		*down = 0;
		return true;
	case -KEY_END:
		*down = FAR_AWAY;
		return true;
	}
	return false;
}

static void erase_character(char *text)
{
	size_t length = strlen(text);

	while (length && (text[--length] & 0xc0) == 0x80)
		;
	text[length] = '\0';
}

static void edit_filter(struct view *view, int key)
{
	size_t length = strlen(view->filter);
	int added;

	if (key == '\n' || key == -KEY_ENTER || key == ESCAPE)
		view->mode = VIEW_TABLE;
	if (key == ESCAPE || key == CONTROL('U')) {
		*view->filter = '\0';
	} else if (key == -KEY_BACKSPACE || key == DELETE || key == CONTROL('H')) {
		erase_character(view->filter);
	} else if (key > 0 && iswprint(key) && length + MB_LEN_MAX < sizeof(view->filter)) {
		added = wctomb(view->filter + length, key);
		view->filter[length + (added > 0 ? added : 0)] = '\0';
	}
}

/* Returns whether the rows have changed. */
static bool obey(struct view *view, int key)
{
	switch (key) {
	case 's':
	case 'S':
		view_next_sort(view, key == 's' ? 1 : -1);
		return true;
	case 'e':
	case '\t':
		view->event = (view->event + 1) % view->feed->events.nr;
		return true;
	case 'c':
		view->children = !view->children && view->sum.has_chains;
		return true;
	case 'z':
		feed_zero(view->feed);
		return true;
	case ESCAPE:
		*view->filter = '\0';
		return true;
	case '/':
		view->mode = VIEW_TYPING;
		break;
	case 'p':
	case ' ':
		feed_pause(view->feed, !view->feed->is_paused);
		break;
	case 'n':
	case 'h':
	case '?':
	case -KEY_F(1):
		view->mode = key == 'n' ? VIEW_NOTICES : VIEW_HELP;
		view->text_down = key == 'n' ? FAR_AWAY : 0;
		break;
	case -KEY_LEFT:
	case -KEY_RIGHT:
		view->across += key == -KEY_LEFT ? -SIDE_STEP : SIDE_STEP;
		break;
	default:
		scroll_by_key(&view->down, key);
	}
	return false;
}

int input_take(struct view *view)
{
	bool is_stale = false;
	int nr = 0;

	for (int key; (key = screen_read_key()); nr++) {
		bool has_changed = false;

		if (view->mode == VIEW_TABLE && (key == 'q' || key == 'Q'))
			return -1;
		if (key == -KEY_RESIZE || key == CONTROL('L')) {
			clearok(curscr, true);
		} else if (view->mode == VIEW_TYPING) {
			edit_filter(view, key);
			has_changed = true;
		} else if (view->mode != VIEW_TABLE) {
			if (!scroll_by_key(&view->text_down, key))
				view->mode = VIEW_TABLE;
		} else {
			has_changed = obey(view, key);
		}
		if (has_changed) {
			view->down = 0;
			view->across = 0;
			is_stale = true;
		}
	}
	if (is_stale)
		view_update(view);
	return screen_is_over() ? -1 : nr;
}
