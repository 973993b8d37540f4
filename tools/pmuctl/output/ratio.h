/* SPDX-License-Identifier: GPL-2.0-only */
/* The derived figure beside a count. */
#ifndef PMUCTL_OUTPUT_RATIO_H
#define PMUCTL_OUTPUT_RATIO_H

#include "output/counts.h"

struct ratio {
	double value;
	int decimals;
	const char *unit;
	bool percent;
	bool is_estimate;	/* a count that it rests on is scaled, or of another run */
};

/* The counts that it rests on must be exact or scaled, and of one cgroup and kind of core. */
bool ratio_find(const struct counts *counts, const struct counts_row *row, size_t index,
		struct ratio *ratio);

#endif
