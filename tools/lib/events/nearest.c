// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "events/nearest.h"

#define MOST_EDITS	3
#define LEAST_PREFIX	4

/* Insertions, deletions, replacements and swaps of neighbours. */
static size_t count_edits(const char *a, size_t a_length, const char *b, size_t b_length)
{
	uint16_t rows[3][PMUCTL_WORD_SIZE] = {};

	for (size_t i = 0; i <= a_length; i++) {
		uint16_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *older = rows[(i + 1) % 3];

		row[0] = i;
		for (size_t j = 1; j <= b_length; j++) {
			row[j] = row[j - 1] + 1;
			if (!i)
				continue;
			row[j] = MIN(row[j], above[j] + 1);
			row[j] = MIN(row[j], above[j - 1] +
					     (pmuctl_fold(a[i - 1]) != pmuctl_fold(b[j - 1])));
			if (i > 1 && j > 1 && pmuctl_fold(a[i - 1]) == pmuctl_fold(b[j - 2]) &&
			    pmuctl_fold(a[i - 2]) == pmuctl_fold(b[j - 1]))
				row[j] = MIN(row[j], older[j - 2] + 1);
		}
	}
	return rows[a_length % 3][b_length];
}

/* A name that was typed only in part is a little further than any typo. 0 is too far. */
static size_t distance_of(const char *typed, const char *name)
{
	size_t ours = strlen(typed), theirs = strlen(name), most = MIN(ours / 4 + 1, MOST_EDITS);

	if (MAX(ours, theirs) >= PMUCTL_WORD_SIZE)
		return 0;
	if (MAX(ours, theirs) - MIN(ours, theirs) <= most) {
		size_t edits = count_edits(typed, ours, name, theirs);

		if (edits <= most)
			return edits;
	}
	return ours >= LEAST_PREFIX && pmuctl_after(name, typed) ? MOST_EDITS + 1 : 0;
}

void pmuctl_nearest_offer(struct pmuctl_nearest *nearest, const char *name)
{
	size_t distance = distance_of(nearest->typed, name);

	if (!distance || (nearest->nr && distance > nearest->distance))
		return;
	if (distance < nearest->distance)
		nearest->nr = 0;
	nearest->distance = distance;
	for (size_t i = 0; i < nearest->nr; i++) {
		if (pmuctl_same_name(nearest->names[i], name))
			return;
	}
	if (nearest->nr < PMUCTL_MAX_NEAREST)
		snprintf(nearest->names[nearest->nr++], PMUCTL_WORD_SIZE, "%s", name);
}

const char *pmuctl_nearest_advice(struct pmuctl_nearest *nearest, const char *otherwise)
{
	char *end = nearest->advice;

	for (size_t i = 0; i < nearest->nr; i++) {
		end = stpcpy(end, !i ? "did you mean '" : i + 1 < nearest->nr ? ", '" : " or '");
		end = stpcpy(end, nearest->names[i]);
		end = stpcpy(end, i + 1 < nearest->nr ? "'" : "'?");
	}
	return nearest->nr ? nearest->advice : otherwise;
}
