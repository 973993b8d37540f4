// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <stdlib.h>

#include "output/folded.h"
#include "output/trails.h"

/* The byte that is printed at this point of a label, or 0 at the end of the stack. */
static int byte_at(const struct trail *trail, size_t level, size_t offset)
{
	unsigned char byte = trail->labels[level]->text[offset];

	return byte || level + 1 == trail->depth ? byte : ';';
}

/* As strcmp() would order the stacks, without the memory to spell them all out. */
static int compare_printed(const void *left, const void *right)
{
	const struct trail *a = left, *b = right;

	for (size_t level = 0; level < a->depth && level < b->depth; level++) {
		const char *ours = a->labels[level]->text, *theirs = b->labels[level]->text;
		size_t offset = 0;

		if (ours == theirs)
			continue;
		while (ours[offset] == theirs[offset])
			offset++;
		return byte_at(a, level, offset) - byte_at(b, level, offset);
	}
	return (a->depth > b->depth) - (a->depth < b->depth);
}

void folded_print(FILE *file, const struct event_profile *event)
{
	struct trails trails;
	uint64_t weight = 0;

	trails_make(&trails, event, ";");
	qsort(trails.trails, trails.nr, sizeof(*trails.trails), compare_printed);
	for (size_t i = 0; i < trails.nr; i++) {
		const struct trail *trail = &trails.trails[i];

		weight += trail->stack->weight;
		if (i + 1 < trails.nr && !compare_printed(trail, trail + 1))
			continue;
		for (size_t level = 0; level < trail->depth; level++) {
			fputs(trail->labels[level]->text, file);
			fputc(level + 1 < trail->depth ? ';' : ' ', file);
		}
		fprintf(file, "%" PRIu64 "\n", weight);
		weight = 0;
	}
	trails_free(&trails);
}
