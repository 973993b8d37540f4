// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output/file.h"
#include "util/message.h"

static bool write_all(int fd, const char *text, size_t size)
{
	while (size) {
		ssize_t written = write(fd, text, size);

		if (written >= 0) {
			text += written;
			size -= written;
		} else if (errno == EAGAIN) {
			poll(&(struct pollfd){ fd, POLLOUT }, 1, -1);
		} else if (errno != EINTR) {
			return false;
		}
	}
	return true;
}

/* Even with nothing to write, a device such as /dev/full gives its error. */
static bool write_heading(struct output_file *file)
{
	char date[32];

	file->has_begun = true;
	if (file->is_bare)
		return !write(file->fd, "", 0);
	return dprintf(file->fd, "# started on %s\n", ctime_r(&file->opened, date)) > 0;
}

static void open_path(struct output_file *file)
{
	struct stat status;

	file->fd = open(file->path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
	file->opened = time(NULL);
	if (file->fd < 0 || fstat(file->fd, &status))
		fail_to_write(file->path, errno);
	file->old_size = S_ISREG(status.st_mode) ? status.st_size : 0;
	if (!file->old_size && !write_heading(file))
		fail_to_write(file->path, errno);
}

void output_file_open(struct output_file *file)
{
	if (file->path) {
		open_path(file);
		return;
	}
	file->fd = file->log_fd ? file->log_fd : STDERR_FILENO;
	file->has_begun = true;
}

static bool begin(struct output_file *file)
{
	/* What the command has added to it must stay. */
	if (!file->appends && lseek(file->fd, 0, SEEK_END) == file->old_size &&
	    ftruncate(file->fd, 0))
		notice("cannot empty %s, so the counts follow what it holds", file->path);
	return write_heading(file);
}

static void report_failure(struct output_file *file)
{
	file->has_failed = true;
	notice_write_error(file->path ? file->path : "the results", errno);
}

void output_file_write(struct output_file *file, const char *text, size_t size)
{
	if (!file->has_failed) {
		if ((file->has_begun || begin(file)) && write_all(file->fd, text, size))
			return;
		file->is_lost = errno == EPIPE;
		report_failure(file);
	}
	/* The run may have been long, so a failure to save must not lose it. */
	file->is_lost |= file->fd == STDERR_FILENO || !write_all(STDERR_FILENO, text, size);
}

bool output_file_is_stderr(const struct output_file *file)
{
	return file->has_failed ||
	       (!file->path && (!file->log_fd || file->log_fd == STDERR_FILENO));
}

bool output_file_close(struct output_file *file)
{
	if (file->path && close(file->fd) && !file->has_failed)
		report_failure(file);
	return !file->has_failed;
}
