/* SPDX-License-Identifier: GPL-2.0-only */
/* The terminal, as ncurses' stdscr. */
#ifndef PMUCTL_OUTPUT_SCREEN_H
#define PMUCTL_OUTPUT_SCREEN_H

#define NCURSES_NOMACROS
#define NCURSES_WIDECHAR 1
#include <curses.h>

enum style { STYLE_PLAIN, STYLE_BAR, STYLE_HEADING, STYLE_FAINT, STYLE_HOT, STYLE_WARM,
	     STYLE_KERNEL, STYLE_WARNING, NR_STYLES };

/*
 * Returns false if there is no terminal, or, with a notice, none that will do.
 * It is put back on Ctrl-Z and at exit too.
 */
bool screen_open(void);
void screen_close(void);
/* Whether the terminal has hung up, or has sent Ctrl-\. */
bool screen_is_over(void);
/* A character, or minus one of ncurses' KEY_*; 0 if there is none. */
int screen_read_key(void);

/* These take any bytes. What the locale cannot show appears as \xNN. */
int screen_width(const char *text);
/* Shows what fits in the room and on the screen, and returns the column after it. */
int screen_put(int row, int column, int room, enum style style, const char *text);
/* Wraps at spaces where it can. Returns the row after it; rows may lie off the screen. */
int screen_put_wrapped(int row, enum style style, const char *text);
void screen_fill(int row, int width, enum style style);
/* A bar that takes this fraction of the room. */
void screen_put_gauge(int row, int column, int room, enum style style, double fraction);

#endif
