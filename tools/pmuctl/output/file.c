// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output/file.h"
#include "util/message.h"

static void print_heading(struct output_file *file)
{
	char date[32];

	fprintf(file->stream, "# started on %s\n", ctime_r(&file->opened, date));
	file->has_heading = true;
}

void output_file_open(struct output_file *file, const char *path)
{
	struct stat status;

	*file = (struct output_file){ path, fopen(path, "ae"), time(NULL) };
	if (!file->stream || fstat(fileno(file->stream), &status))
		fail_to_write(path, errno);
	file->old_size = S_ISREG(status.st_mode) ? status.st_size : 0;
	if (file->old_size)
		return;
	print_heading(file);
	if (fflush(file->stream))
		fail_to_write(path, errno);
}

void output_file_begin(struct output_file *file)
{
	int fd = fileno(file->stream);

	if (file->has_heading)
		return;
	/* What the command has added to it must stay. */
	if (lseek(fd, 0, SEEK_END) == file->old_size && ftruncate(fd, 0))
		notice("cannot empty %s, so the counts follow what it holds", file->path);
	print_heading(file);
}

bool output_file_close(struct output_file *file)
{
	bool failed = ferror(file->stream);

	if (!fclose(file->stream) && !failed)
		return true;
	notice_write_error(file->path, errno);
	return false;
}
