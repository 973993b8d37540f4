// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/clock.h"
#include "util/percent.h"
#include "util/progress.h"
#include "util/text.h"

/* Work is long if it has taken so long, or has so much to do. */
#define LONG_MS		500
#define LONG_TOTAL	(32UL << 20)
/* A line that wrapped could not be drawn over. */
#define SUBJECT_WIDTH	32

static struct {
	const char *activity;	/* NULL if nothing is to be shown */
	const char *subject;
	uint64_t began;
	int percent;
	int width;		/* of what is on the screen */
} progress;

static uint64_t now_ms(void)
{
	return clock_read(CLOCK_MONOTONIC) / NS_PER_MS;
}

void progress_begin(const char *activity, const char *subject)
{
	const char *slash = strrchr(subject, '/');

	if (!isatty(STDERR_FILENO))
		return;
	progress.activity = activity;
	progress.subject = slash ? slash + 1 : subject;
	if (text_print(NULL, progress.subject, "") > SUBJECT_WIDTH)
		progress.subject = "the recording";
	progress.began = now_ms();
}

void progress_update(uint64_t done, uint64_t total)
{
	int percent = (int)percent_of(done, total);

	if (!progress.activity || (progress.width && percent == progress.percent) ||
	    (total < LONG_TOTAL && now_ms() - progress.began < LONG_MS))
		return;
	progress.percent = percent;
	progress.width = fprintf(stderr, "\rpmuctl: %s ", progress.activity);
	/* A character takes two columns at most. */
	progress.width += 2 * (int)text_print(stderr, progress.subject, "");
	progress.width += fprintf(stderr, ": %2d%%", percent);
	if (progress.width > 79)
		progress.width = 79;
	fflush(stderr);
}

void progress_hide(void)
{
	if (!progress.width)
		return;
	fprintf(stderr, "\r%*s\r", progress.width, "");
	fflush(stderr);
	progress.width = 0;
}

void progress_end(void)
{
	progress_hide();
	progress.activity = NULL;
}
