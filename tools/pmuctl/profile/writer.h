/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes a perf.data file, which is whole after each commit. */
#ifndef PMUCTL_PROFILE_WRITER_H
#define PMUCTL_PROFILE_WRITER_H

#include "events/list.h"
#include "profile/format.h"

#define RECORDED_FIELDS (PMUCTL_SAMPLE_IDENTIFIER | PMUCTL_SAMPLE_IP | PMUCTL_SAMPLE_TID | \
			 PMUCTL_SAMPLE_TIME | PMUCTL_SAMPLE_CPU | PMUCTL_SAMPLE_PERIOD)

struct writer {
	const char *path;
	const struct event_list *list;
	int fd;
	struct file_header header;	/* as it was committed */
	uint64_t end;
	int error;			/* the first errno; nothing is added after it */
};

/* Until it is published, the file has another name and is removed at exit. */
void writer_open(struct writer *writer, const char *path, const struct event_list *list);
/* Gives it its name. A file that had the name becomes NAME.old. */
void writer_publish(struct writer *writer);

void writer_add_bytes(struct writer *writer, const void *bytes, size_t size);
/* Records from a ring. If the disk fills, those that fitted are kept. */
void writer_add_batch(struct writer *writer, const void *records, size_t size);
/* Makes a record with no time, and an optional name. id is 0 or an event's. */
void writer_add_record(struct writer *writer, uint32_t type, uint16_t misc,
		       const void *body, size_t size, const char *name, uint64_t id);
/* Tells readers that all which is older than the round before has been written. */
void writer_end_round(struct writer *writer);
void writer_commit(struct writer *writer);
/* command_line is what perf shows in the header. */
void writer_close(struct writer *writer, char **command_line);

#endif
