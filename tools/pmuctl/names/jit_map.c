// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "names/files.h"
#include "names/jit_map.h"

#define PATH_FORMAT	"/tmp/perf-%u.map"
#define STATUS_LIMIT	(1 << 20)

int jit_map_open_path(int root, const char *path)
{
	int fd = open_regular(root, "%s", path);
	struct stat status;

	if (fd < 0 || (!fstat(fd, &status) && (!status.st_uid || status.st_uid == geteuid())))
		return fd;
	close(fd);
	errno = EPERM;
	return -1;
}

static int open_numbered(int root, uint32_t pid)
{
	char path[32];

	snprintf(path, sizeof(path), PATH_FORMAT, pid);
	return jit_map_open_path(root, path);
}

/* The last on the line "NSpid:\t4711\t1". */
static uint32_t innermost_pid(uint32_t pid)
{
	int fd = open_regular(OUR_ROOT, "/proc/%u/status", pid);
	size_t size;
	char *status = read_bytes(fd, 0, STATUS_LIMIT, &size);
	char *line = status ? strstr(status, "\nNSpid:\t") : NULL;

	if (line) {
		*strchrnul(line + 1, '\n') = '\0';
		pid = strtoul(strrchr(line, '\t'), NULL, 10);
	}
	free(status);
	close_if_open(fd);
	return pid;
}

int jit_map_open_inside(uint32_t pid)
{
	int root = open_root_of(pid), fd, error;

	if (root < 0) {
		errno = ENOENT;
		return -1;
	}
	fd = open_numbered(root, innermost_pid(pid));
	error = errno;
	close(root);
	errno = error;
	return fd;
}

int jit_map_open(uint32_t pid)
{
	int fd = jit_map_open_inside(pid);

	return fd >= 0 || errno != ENOENT ? fd : open_numbered(OUR_ROOT, pid);
}
