// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: chart FILE TITLE [CAVEAT]... <POINTS
 *
 * Plots values that no program need have had. Tabs part a line's fields, which are
 * "NAME PART UNIT IS_AMOUNT BEGIN END VALUE STATE [REPEATS]". A repeat is the same
 * point in the next interval.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "output/plot.h"

static uint64_t take_number(char **line)
{
	return *line ? strtoull(strsep(line, "\t"), NULL, 10) : 0;
}

static void add_points(struct plot *plot, char *line)
{
	struct plot_point point;
	uint64_t length;

	point.name = strsep(&line, "\t");
	point.part = strsep(&line, "\t");
	point.unit = strsep(&line, "\t");
	point.is_amount = take_number(&line);
	point.begin = take_number(&line);
	point.end = take_number(&line);
	point.value = line ? strtod(strsep(&line, "\t"), NULL) : 0;
	point.state = take_number(&line);
	length = point.end - point.begin;

	for (uint64_t left = 1 + take_number(&line); left; left--) {
		plot_add(plot, &point);
		point.begin += length;
		point.end += length;
	}
}

int main(int argc, char **argv)
{
	struct words caveats = { argv + 3, argc - 3 };
	struct plot *plot = plot_open(argv[1]);
	char *line = NULL;
	size_t capacity;

	while (getline(&line, &capacity, stdin) > 0)
		add_points(plot, line);
	free(line);
	return !plot_close(plot, argv[2], &caveats);
}
