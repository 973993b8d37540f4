/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes records in perf's layout to a site's ring, in a section on its CPU. */
#ifndef PMUCTL_RECORD_H
#define PMUCTL_RECORD_H

#include <uapi/linux/perf_event.h>

#include "sample/format.h"
#include "sample/ring.h"

struct pmuctl_site;

/* Records whose losses are reported together: an event's samples, or side-band. */
struct pmuctl_stream {
	u64 id;			/* 0 for side-band */
	u64 unreported_losses;
};

/* A record other than a sample: a fixed part, and perhaps a name. */
struct pmuctl_note {
	u32 type;
	u16 misc;
	struct task_struct *task;
	const void *body;
	size_t body_size;
	const char *name;
};

struct pmuctl_ids {
	u32 pid;
	u32 tid;
};

/* The room in a ring with which no sample is lost. */
size_t pmuctl_record_room(const struct pmuctl_format *format);
void pmuctl_record_sideband(struct pmuctl_site *site, const struct pmuctl_note *note);
void pmuctl_record_throttle(struct pmuctl_site *site, struct pmuctl_stream *stream,
			    struct task_struct *task, u32 type);

#endif
