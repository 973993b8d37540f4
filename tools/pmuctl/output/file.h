/* SPDX-License-Identifier: GPL-2.0-only */
/* Where stat's results go: standard error, a file or a descriptor. */
#ifndef PMUCTL_OUTPUT_FILE_H
#define PMUCTL_OUTPUT_FILE_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>
#include <time.h>

/* Zeroed, it is standard error. */
struct output_file {
	/* The command line fills these in. */
	const char *path;
	int log_fd;		/* if it is not 0 */
	bool appends;
	bool is_bare;		/* it gets no heading */

	int fd;
	time_t opened;
	off_t old_size;
	bool has_begun;
	bool has_failed;
	bool is_lost;		/* nobody reads it any more */
};

/* Finds out now if it cannot be written, but keeps what it holds for now. */
void output_file_open(struct output_file *file);
/* If that fails, it says why, and this and all later text goes to standard error. */
void output_file_write(struct output_file *file, const char *text, size_t size);
bool output_file_is_stderr(const struct output_file *file);
/* Returns false if anything did not reach its place. */
bool output_file_close(struct output_file *file);

#endif
