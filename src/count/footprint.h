/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The most memory that a request can take, without its rings and its tasks'
 * accounts. It is known before any is taken, so a refusal is quick.
 */
#ifndef PMUCTL_FOOTPRINT_H
#define PMUCTL_FOOTPRINT_H

#include "count/event.h"

size_t pmuctl_footprint_of_events(u32 nr_events);
/* The request has its parts. */
size_t pmuctl_footprint_of_sites(const struct pmuctl_request *request,
				 const struct pmuctl_config *config);

#endif
