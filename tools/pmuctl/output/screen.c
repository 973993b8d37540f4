// SPDX-License-Identifier: GPL-2.0-only
#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

#include "output/screen.h"
#include "util/memory.h"
#include "util/text.h"

#define ESCAPE_DELAY_MS	50
#define FULL_BLOCK	0x2588	/* the next seven are each an eighth narrower */
#define ELLIPSIS	0x2026

static const struct {
	attr_t attributes;
	short color;	/* or 0 */
} styles[NR_STYLES] = {
	[STYLE_BAR] = { A_REVERSE | A_BOLD },
	[STYLE_HEADING] = { A_UNDERLINE | A_BOLD },
	[STYLE_FAINT] = { A_DIM },
	[STYLE_HOT] = { A_NORMAL, COLOR_RED },
	[STYLE_WARM] = { A_NORMAL, COLOR_GREEN },
	[STYLE_KERNEL] = { A_NORMAL, COLOR_CYAN },
	[STYLE_WARNING] = { A_BOLD, COLOR_YELLOW },
};

static SCREEN *terminal;
static bool is_unicode, is_colored;
static atomic_bool must_quit;

static void ask_to_quit(int number)
{
	must_quit = true;
}

static void choose_colors(void)
{
	const char *no_color = getenv("NO_COLOR");

	is_colored = !(no_color && *no_color) && has_colors() && start_color() == OK &&
		     use_default_colors() == OK;
	for (short style = 0; is_colored && style < NR_STYLES; style++) {
		if (styles[style].color)
			init_pair(style, styles[style].color, -1);
	}
}

bool screen_open(void)
{
	if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
		return false;
	setlocale(LC_CTYPE, "");
	is_unicode = !strcmp(nl_langinfo(CODESET), "UTF-8");
	/* With these set, ncurses would not follow the window's size. */
	unsetenv("LINES");
	unsetenv("COLUMNS");

	terminal = newterm(NULL, stdout, stdin);
	if (!terminal || !tigetstr("cup")) {
		screen_close();
		notice("cannot draw on a terminal of type '%s', so this is plain text; set TERM to a known type, such as xterm",
		       getenv("TERM") ?: "");
		return false;
	}
	atexit(screen_close);
	signal(SIGQUIT, ask_to_quit);
	cbreak();
	noecho();
	curs_set(0);
	keypad(stdscr, true);
	nodelay(stdscr, true);
	set_escdelay(ESCAPE_DELAY_MS);
	choose_colors();
	return true;
}

void screen_close(void)
{
	if (!terminal)
		return;
	endwin();
	delscreen(terminal);
	terminal = NULL;
}

bool screen_is_over(void)
{
	return must_quit || !isatty(STDIN_FILENO);
}

int screen_read_key(void)
{
	wint_t key;
	int kind = get_wch(&key);

	if (kind == ERR)
		return 0;
	return kind == KEY_CODE_YES ? -(int)key : (int)key;
}

/* To free. Each character of it takes one column or two. */
static wchar_t *make_showable(const char *raw)
{
	char *text = text_escape(raw, "");
	size_t left = strlen(text);
	wchar_t *wide = allocate(strlen("\\xNN") * left + 1, sizeof(*wide)), *end = wide;

	for (const char *at = text; left;) {
		int length = is_unicode || !(*at & 0x80) ? mbtowc(end, at, left) : 0;

		if (length > 0 && wcwidth(*end) > 0) {
			end++;
		} else {
			end += swprintf(end, sizeof("\\xNN"), L"\\x%02x", (unsigned char)*at);
			length = 1;
		}
		at += length;
		left -= length;
	}
	free(text);
	return wide;
}

int screen_width(const char *text)
{
	wchar_t *wide = make_showable(text);
	int width = wcswidth(wide, wcslen(wide));

	free(wide);
	return width;
}

static void use_style(enum style style)
{
	attr_set(styles[style].attributes, (short)(is_colored && styles[style].color ? style : 0),
		 NULL);
}

/* Returns the column after it. Column 0 and the screen's edge may cut it. */
static int put_character(int row, int column, wchar_t character)
{
	int next = column + wcwidth(character);

	if (column >= 0 && next <= COLS)
		mvaddnwstr(row, column, &character, 1);
	return next;
}

int screen_put(int row, int column, int room, enum style style, const char *text)
{
	wchar_t *wide = make_showable(text);
	int end = room < COLS - column ? column + room : COLS;
	bool is_cut = column + wcswidth(wide, wcslen(wide)) > end;

	use_style(style);
	for (const wchar_t *at = wide; *at && column + wcwidth(*at) <= end - is_cut; at++)
		column = put_character(row, column, *at);
	if (is_cut && column < end)
		column = put_character(row, column, is_unicode ? ELLIPSIS : '>');
	free(wide);
	return column;
}

int screen_put_wrapped(int row, enum style style, const char *text)
{
	wchar_t *wide = make_showable(text);
	int column = 0;

	use_style(style);
	for (const wchar_t *at = wide; *at; at++) {
		bool begins_word = at > wide && at[-1] == ' ';

		if (column && column + wcswidth(at, begins_word ? wcscspn(at, L" ") : 1) > COLS) {
			row++;
			column = 0;
		}
		column = put_character(row, column, *at);
	}
	free(wide);
	return row + 1;
}

void screen_fill(int row, int width, enum style style)
{
	use_style(style);
	for (int column = 0; column < width; column++)
		put_character(row, column, ' ');
}

void screen_put_gauge(int row, int column, int room, enum style style, double fraction)
{
	int eighths = (int)(8 * room * fraction);

	use_style(style);
	for (; eighths >= 8; eighths -= 8)
		column = put_character(row, column, is_unicode ? FULL_BLOCK : '#');
	if (eighths && is_unicode)
		put_character(row, column, FULL_BLOCK + 8 - eighths);
}
