/* SPDX-License-Identifier: MIT */
/* The cores' own events, through libpfm4, which is loaded at the first call. */
#ifndef LIBPMUCTL_EVENTS_PFM_H
#define LIBPMUCTL_EVENTS_PFM_H

#include <stdbool.h>
#include <stdint.h>

struct pmuctl_pfm_event {
	uint64_t config;
	uint64_t config1;
	unsigned int asked;	/* PMUCTL_ASKS_*, by attributes such as u=1 */
	bool is_offcore;	/* else a config1 is for precise sampling */
	bool is_architectural;	/* so it is the same on every kind of core */
};

typedef void pmuctl_pfm_visitor(void *context, const char *name, const char *description);

bool pmuctl_pfm_is_installed(void);
/* Returns 0; -ENOENT if it has no such event; or -EINVAL, with the reason in *why. */
int pmuctl_pfm_encode(const char *name, struct pmuctl_pfm_event *event, const char **why);
bool pmuctl_pfm_has_unit_mask(const char *name, const char *mask);
/* Names are in perf's spelling. */
void pmuctl_pfm_visit(pmuctl_pfm_visitor *visit, void *context);

#endif
