/* SPDX-License-Identifier: GPL-2.0-only */
/* What stands between an event's slashes, as in cycles/period=1000,name=mine/. */
#ifndef PMUCTL_EVENTS_TERMS_H
#define PMUCTL_EVENTS_TERMS_H

#include "events/list.h"

/*
 * Reads up to the closing slash, and moves *at to it. A term with no value is
 * a PMU's event. Returns NULL, or a message to free.
 */
char *terms_parse(struct pmuctl_event *event, struct event_label *label, const char **at);

#endif
