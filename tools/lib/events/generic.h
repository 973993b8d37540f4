/* SPDX-License-Identifier: MIT */
/* perf's names for the events that need no knowledge of the machine. */
#ifndef LIBPMUCTL_EVENTS_GENERIC_H
#define LIBPMUCTL_EVENTS_GENERIC_H

#include <stdbool.h>
#include <stdint.h>

#include <pmuctl.h>

struct pmuctl_generic {
	char name[32];
	const char *alias;	/* or NULL */
	uint32_t type;
	uint64_t config;
	char description[64];
};

/* Goes through them all: index counts from 0 until this returns false. */
bool pmuctl_generic_at(unsigned int index, struct pmuctl_generic *generic);
/* Sets the type and config: by name or alias in any letter case, or as rNNNN. */
bool pmuctl_generic_find(const char *name, struct pmuctl_event *event);
/* The reverse. */
bool pmuctl_generic_of(uint32_t type, uint64_t config, struct pmuctl_generic *generic);

#endif
