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
	bool is_estimate;	/* a count that it rests on is scaled */
};

/* There is one only if the counts that it rests on are exact or scaled, and of one cgroup. */
bool ratio_find(const struct counts *counts, size_t index, struct ratio *ratio);

#endif
