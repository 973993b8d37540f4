/* SPDX-License-Identifier: GPL-2.0-only */
/* The file of 'stat -o'. */
#ifndef PMUCTL_OUTPUT_FILE_H
#define PMUCTL_OUTPUT_FILE_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>
#include <time.h>

struct output_file {
	const char *path;
	FILE *stream;
	time_t opened;
	off_t old_size;
	bool has_heading;
};

/* Finds out now if it cannot be written, but keeps what it holds for now. */
void output_file_open(struct output_file *file, const char *path);
void output_file_begin(struct output_file *file);
/* Says why, and returns false, if any of it was not written. */
bool output_file_close(struct output_file *file);

#endif
