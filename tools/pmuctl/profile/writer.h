/* SPDX-License-Identifier: GPL-2.0-only */
/* Writes a perf.data file, which is whole after each commit. */
#ifndef PMUCTL_PROFILE_WRITER_H
#define PMUCTL_PROFILE_WRITER_H

#include "profile/features.h"
#include "profile/sink.h"

struct writer {
	const char *path;
	const struct description *description;
	struct sink sink;		/* if the disk fills, the records that fitted are kept */
	int fd;
	struct file_header header;	/* as it was committed */
	uint64_t end;
	int error;			/* the first errno; nothing is added after it */
	uint64_t nr_unwritten;		/* samples that the sink got in vain */
};

/* Ends the program if the file could not be made. It leaves what is there alone. */
void writer_check(const char *path);
/* Until it is published, the file has another name and is removed at exit. */
void writer_open(struct writer *writer, const char *path, const struct description *description);
/* Gives it its name. A file that had the name becomes NAME.old. */
void writer_publish(struct writer *writer);

/* Tells readers that all which is older than the round before has been written. */
void writer_end_round(struct writer *writer);
void writer_commit(struct writer *writer);
/* builds is a pool of struct listed_build, or NULL. */
void writer_close(struct writer *writer, const struct pool *builds);

#endif
