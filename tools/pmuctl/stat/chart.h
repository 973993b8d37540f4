/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_STAT_CHART_H
#define PMUCTL_STAT_CHART_H

#include "output/counts.h"
#include "output/plot.h"

/* Gives the plot a point for each count and metric of an interval that began then. */
void chart_add_interval(struct plot *plot, const struct counts *counts, uint64_t begin);

#endif
