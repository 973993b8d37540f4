/* SPDX-License-Identifier: GPL-2.0-only */
/* The records between samples, as perf script prints them. */
#ifndef PMUCTL_OUTPUT_SIDEBAND_H
#define PMUCTL_OUTPUT_SIDEBAND_H

#include "output/samples.h"

enum sideband_kind {
	SIDEBAND_TASKS	= 1 << 0,
	SIDEBAND_MAPS	= 1 << 1,
	SIDEBAND_LOSSES	= 1 << 2,
};

/* Prints a record that the machine has taken, if it is of one of the kinds. */
void sideband_print(struct sample_printer *printer, const struct record *record,
		    unsigned int kinds);

#endif
