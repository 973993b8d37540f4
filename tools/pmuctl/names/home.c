// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "names/home.h"
#include "util/memory.h"

/* Goes by the nearest directory that exists. Anybody may make one of their own in /tmp. */
static bool is_ours(const char *path)
{
	char *copy = copy_string(path), *nearest = copy;
	struct stat status;
	bool ours;
	int error;

	while ((error = stat(nearest, &status)) && errno == ENOENT && strlen(nearest) > 1)
		nearest = dirname(nearest);
	ours = !error &&
	       (status.st_uid == geteuid() || (!status.st_uid && !eaccess(nearest, W_OK)));
	free(copy);
	return ours;
}

static const char *our_variable(const char *name)
{
	const char *path = getenv(name);

	return path && path[0] == '/' && is_ours(path) ? path : NULL;
}

static char *below_home(const char *path)
{
	const char *home = our_variable("HOME");
	const struct passwd *user = home ? NULL : getpwuid(geteuid());

	if (user)
		home = user->pw_dir;
	return home ? format_string("%s/%s", home, path) : NULL;
}

char *home_cache_path(void)
{
	const char *path = getenv("PMUCTL_BUILDID_DIR");

	if (path && *path)
		return copy_string(path);
	path = our_variable("XDG_CACHE_HOME");
	return path ? format_string("%s/pmuctl/build-ids", path) :
		      below_home(".cache/pmuctl/build-ids");
}

char *home_perf_cache_path(void)
{
	const char *path = our_variable("PERF_BUILDID_DIR");

	return path ? copy_string(path) : below_home(".debug");
}

static int make_directories(const char *path)
{
	char *copy = copy_string(path);
	int error = 0;

	for (char *slash = copy; !error && (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		if (mkdir(copy, 0700) && errno != EEXIST)
			error = errno;
	}
	if (!error && mkdir(copy, 0700) && errno != EEXIST)
		error = errno;
	free(copy);
	return error;
}

int home_open_private(const char *path, bool create)
{
	struct stat status;
	int fd = open(path, O_DIRECTORY | O_CLOEXEC);

	if (fd < 0 && errno == ENOENT && create) {
		errno = is_ours(path) ? make_directories(path) : EPERM;
		if (!errno)
			fd = open(path, O_DIRECTORY | O_CLOEXEC);
	}
	if (fd < 0 || (!fstat(fd, &status) && status.st_uid == geteuid() &&
		       !(status.st_mode & 0022)))
		return fd;
	close(fd);
	errno = EPERM;
	return -1;
}
