// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <linux/openat2.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "names/files.h"
#include "util/memory.h"
#include "util/proc.h"

#define DELETED			" (deleted)"
#define KERNEL_FILE_LIMIT	(1 << 20)

/* Where it exists, it finds fault with these arguments. */
static bool has_openat2(void)
{
	int error = errno;
	bool has = syscall(SYS_openat2, -1, NULL, NULL, 0) < 0 && errno == EINVAL;

	errno = error;
	return has;
}

static int open_below(int root, const char *path, int flags)
{
	struct open_how how = { .flags = flags | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT };
	int fd;

	if (root == OUR_ROOT)
		return open(path, flags | O_CLOEXEC);
	fd = (int)syscall(SYS_openat2, root, path, &how, sizeof(how));
	/* Old filters of system calls forbid it. Absolute links then lead to our own root. */
	if (fd < 0 && !has_openat2())
		fd = openat(root, path + strspn(path, "/"), flags | O_CLOEXEC);
	return fd;
}

/* These pass for regular files, but reading one can drain a log or touch a device. */
static bool is_kernel_interface(int fd)
{
	struct statfs system;

	return !fstatfs(fd, &system) &&
	       (system.f_type == PROC_SUPER_MAGIC || system.f_type == SYSFS_MAGIC ||
		system.f_type == DEBUGFS_MAGIC || system.f_type == TRACEFS_MAGIC);
}

static int keep_if_regular(int fd)
{
	struct stat status;

	if (fd < 0 || (!fstat(fd, &status) && S_ISREG(status.st_mode) && !is_kernel_interface(fd)))
		return fd;
	close(fd);
	errno = EMEDIUMTYPE;
	return -1;
}

int open_regular(int root, const char *format, ...)
{
	const int flags = O_RDONLY | O_NONBLOCK | O_NOCTTY;
	char path[PATH_MAX], link[PROC_PATH_SIZE];
	int length, handle, fd, error;
	va_list arguments;

	va_start(arguments, format);
	length = vsnprintf(path, sizeof(path), format, arguments);
	va_end(arguments);
	if (length >= PATH_MAX) {
		errno = ENAMETOOLONG;
		return -1;
	}

	/* Merely opening a device can set it off, so look first, and open what was looked at. */
	handle = keep_if_regular(open_below(root, path, O_PATH));
	if (handle < 0)
		return -1;
	fd = open(proc_path_of_descriptor(link, handle), flags | O_CLOEXEC);
	if (fd < 0 && errno == ENOENT)
		fd = keep_if_regular(open_below(root, path, flags));
	error = errno;
	close(handle);
	errno = error;
	return fd;
}

int open_directory(int root, const char *path)
{
	return open_below(root, path, O_PATH | O_DIRECTORY);
}

int open_root_of(uint32_t pid)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/%u/root", pid);
	return open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

int open_bytes(const void *bytes, size_t size)
{
	int fd = memfd_create("pmuctl", MFD_CLOEXEC);

	if (fd < 0 || (write_bytes(fd, bytes, size) && !lseek(fd, 0, SEEK_SET)))
		return fd;
	close(fd);
	return -1;
}

static char *read_bytes(int fd, size_t limit, size_t *size)
{
	size_t capacity = 0;
	char *bytes = NULL;
	ssize_t got;

	*size = 0;
	do {
		if (*size == capacity) {
			capacity = capacity ? 2 * capacity : 4096;
			capacity = capacity < limit ? capacity : limit;
			bytes = check_memory(realloc(bytes, capacity + 1));
		}
		got = TEMP_FAILURE_RETRY(pread(fd, bytes + *size, capacity - *size, (off_t)*size));
		if (got < 0) {
			free(bytes);
			return NULL;
		}
		*size += got;
	} while (got && *size < limit);
	bytes[*size] = '\0';
	return bytes;
}

char *read_kernel_file(size_t *size, const char *format, ...)
{
	char path[PATH_MAX], *bytes;
	va_list arguments;
	int fd;

	va_start(arguments, format);
	vsnprintf(path, sizeof(path), format, arguments);
	va_end(arguments);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	bytes = read_bytes(fd, KERNEL_FILE_LIMIT, size);
	close_if_open(fd);
	return bytes;
}

bool write_bytes(int fd, const void *bytes, size_t size)
{
	for (const char *at = bytes; size;) {
		ssize_t written = TEMP_FAILURE_RETRY(write(fd, at, size));

		if (written <= 0)
			return false;
		at += written;
		size -= written;
	}
	return true;
}

void close_if_open(int fd)
{
	if (fd >= 0)
		close(fd);
}

char *path_before_deletion(const char *path)
{
	size_t length = strlen(path);

	if (length > strlen(DELETED) && !strcmp(path + length - strlen(DELETED), DELETED))
		length -= strlen(DELETED);
	return check_memory(strndup(path, length));
}
