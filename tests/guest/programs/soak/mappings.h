/* SPDX-License-Identifier: GPL-2.0-only */
/* The mappings that a process's threads share. They stay when their monitors are closed. */
#ifndef SOAK_MAPPINGS_H
#define SOAK_MAPPINGS_H

#include "monitor.h"

size_t ring_length(const struct monitor *monitor);
/* NULL if it has no ring there, is closed, or there was no memory. */
struct pmuctl_ring_page *map_ring(struct monitor *monitor, uint32_t cpu);
void unmap(void *address, size_t length);

/* Maps a ring or the direct reader's page, in place of some other mapping. */
void add_mapping(struct monitor *monitor);
void map_wrongly(struct monitor *monitor);
void use_any_mapping(void);
void drop_mappings(void);

#endif
