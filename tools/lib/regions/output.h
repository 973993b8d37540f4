/* SPDX-License-Identifier: MIT */
/* Where the summary goes, and in which format. */
#ifndef LIBPMUCTL_REGIONS_OUTPUT_H
#define LIBPMUCTL_REGIONS_OUTPUT_H

#include "regions/summary.h"

struct pmuctl_output {
	int (*print)(FILE *file, const struct pmuctl_summary *summary);
	char *name;		/* as it was given; NULL for standard error */
	char *directory;	/* that a relative name was meant for, or NULL */
};

/* From the environment. */
int pmuctl_output_choose(struct pmuctl_output *output);
/* If the file fails, the summary goes to standard error. A forked child has a file of its own. */
int pmuctl_output_write(const struct pmuctl_output *output, const struct pmuctl_summary *summary,
			bool is_forked);

#endif
