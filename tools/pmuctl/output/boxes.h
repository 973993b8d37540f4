/* SPDX-License-Identifier: GPL-2.0-only */
/* The boxes of a flame graph: one for each distinct beginning of a trail. */
#ifndef PMUCTL_OUTPUT_BOXES_H
#define PMUCTL_OUTPUT_BOXES_H

#include "output/trails.h"

struct box {
	struct label *label;
	size_t first_trail;
	size_t level;		/* 0 for a task */
	uint64_t weight;
	uint64_t self;		/* of the trails that end here */
	uint64_t nr_samples;
};

struct boxes {
	struct box *boxes;	/* to free; each comes before its callees, and those go by name */
	size_t nr;
	size_t nr_left_out;
};

/* Keeps the heaviest up to the limit, and each one's caller with it. It sorts the trails. */
void boxes_make(struct boxes *boxes, struct trails *trails, size_t limit);

#endif
