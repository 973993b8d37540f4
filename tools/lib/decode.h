/* SPDX-License-Identifier: MIT */
#ifndef LIBPMUCTL_DECODE_H
#define LIBPMUCTL_DECODE_H

#include <linux/perf_event.h>

#include <libpmuctl/samples.h>

/* What must be known of a monitor to decode its records. */
struct pmuctl_layout {
	uint64_t fields;
	uint32_t nr_registers;
	uint32_t nr_events;
};

/* Fills in what the record has, and leaves the rest. Returns 0 or -EBADMSG. */
int pmuctl_decode(const struct pmuctl_layout *layout, const struct perf_event_header *record,
		  struct pmuctl_sample *sample);

#endif
