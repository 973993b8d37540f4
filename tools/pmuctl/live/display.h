/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_LIVE_DISPLAY_H
#define PMUCTL_LIVE_DISPLAY_H

#include "live/view.h"

/* Draws the whole screen, and brings the view's scrolling within bounds. */
void display_draw(struct view *view);
/* The rows of the table that fit. */
int display_page_size(void);

#endif
