/* SPDX-License-Identifier: GPL-2.0-only */
/* Gives a session's events to the module, and gets round the refusals that allow it. */
#ifndef PMUCTL_MEASURE_CONFIGURE_H
#define PMUCTL_MEASURE_CONFIGURE_H

#include "measure/session.h"

struct configuration {
	struct pmuctl_config config;	/* with the fields for rings, if any */
	bool allow_missing;		/* events, unless all of them are */
	uint32_t least_ring_pages;	/* if not 0, rings may shrink to this to fit a limit */
	const char *absence;		/* out: why all hardware events are missing, or NULL */
};

/*
 * A refusal ends the program. But if the counters cannot be had, and instead
 * says what the caller will then do, it tells the user that, empties the list of
 * events, and returns false.
 */
bool configure_events(struct session *session, struct configuration *how, const char *instead);

#endif
