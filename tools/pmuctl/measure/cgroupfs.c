// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <linux/magic.h>
#include <regex.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "measure/cgroupfs.h"
#include "util/descriptors.h"
#include "util/memory.h"

#define MOUNTINFO	"/proc/self/mountinfo"
#define OPEN_FLAGS	(O_RDONLY | O_DIRECTORY | O_CLOEXEC)

struct opened_cgroup {
	ino_t inode;
	int fd;
};

/* mountinfo writes blanks and backslashes as \NNN. */
static char *unescape(const char *field)
{
	char *path = allocate(strlen(field) + 1, 1);

	for (char *end = path; *field; end++) {
		if (*field == '\\' && strspn(field + 1, "01234567") >= 3) {
			*end = (char)((field[1] & 7) << 6 | (field[2] & 7) << 3 | (field[3] & 7));
			field += strlen("\\NNN");
		} else {
			*end = *field++;
		}
	}
	return path;
}

/* Returns the line's mount point, to free, unless another mount hides it. */
static char *parse_mount(char *line, bool *is_whole)
{
	enum { ID, PARENT, DEVICE, ROOT, POINT, NR_FIELDS };
	char *fields[NR_FIELDS], *point;
	struct statfs status;

	for (int i = 0; i < NR_FIELDS; i++) {
		fields[i] = strsep(&line, " ");
		if (!fields[i])
			return NULL;
	}
	point = unescape(fields[POINT]);
	if (statfs(point, &status) || status.f_type != CGROUP2_SUPER_MAGIC) {
		free(point);
		return NULL;
	}
	*is_whole = !strcmp(fields[ROOT], "/");
	return point;
}

/* A mount of a subtree will do, if there is none of the whole. */
static char *find_mount(void)
{
	FILE *file = fopen(MOUNTINFO, "re");
	bool has_v1 = false, is_whole = false;
	char *line = NULL, *mount = NULL;
	size_t capacity;

	if (!file)
		fail("cannot read " MOUNTINFO " to find the cgroups: %s; mount /proc",
		     strerror(errno));
	while (!is_whole && getline(&line, &capacity, file) > 0) {
		char *point;

		has_v1 |= !!strstr(line, " - cgroup ");
		point = strstr(line, " - cgroup2 ") ? parse_mount(line, &is_whole) : NULL;
		if (mount && !is_whole) {
			free(point);
		} else {
			free(mount);
			mount = point;
		}
	}
	free(line);
	fclose(file);

	if (!mount && has_v1)
		fail("only cgroup v1 is mounted, and pmuctl needs v2; boot with cgroup_no_v1=all, or use perf");
	if (!mount)
		fail("no cgroups are mounted; as root, run: mount -t cgroup2 none /sys/fs/cgroup");
	return mount;
}

void cgroupfs_init(struct cgroupfs *fs)
{
	*fs = (struct cgroupfs){ find_mount(), { sizeof(ino_t), sizeof(struct opened_cgroup) } };
	descriptors_raise_limit();
}

static int open_directory(const struct cgroupfs *fs, const char *name)
{
	char *path = format_string("%s/%s", fs->mount, name);
	int fd = open(path, OPEN_FLAGS);

	if (fd < 0 && errno == ENOENT && *name == '/')
		fd = open(name, OPEN_FLAGS);
	if (fd < 0 && errno == EMFILE)
		fail("too many cgroups for the limit on open files; raise 'ulimit -Hn', or choose fewer");
	if (fd < 0 && errno != ENOENT && errno != ENOTDIR)
		fail("cannot open the cgroup '%s': %s; check its name and permissions", name,
		     strerror(errno));
	free(path);
	return fd;
}

int cgroupfs_open(struct cgroupfs *fs, const char *name)
{
	int fd = open_directory(fs, name);
	struct opened_cgroup *opened;
	struct statfs system = {};
	struct stat status;

	if (fd < 0)
		return -1;
	if (!fstatfs(fd, &system) && system.f_type == CGROUP_SUPER_MAGIC)
		fail("'%s' is of cgroup v1, and pmuctl needs v2; choose a directory of %s", name,
		     fs->mount);
	if (system.f_type != CGROUP2_SUPER_MAGIC || fstat(fd, &status)) {
		close(fd);
		return -1;
	}

	opened = index_get(&fs->opened, &status.st_ino);
	if (opened->fd)
		close(fd);
	else
		opened->fd = fd;
	return opened->fd;
}

static void compile(regex_t *regex, const char *pattern)
{
	int err = regcomp(regex, pattern, REG_NOSUB);
	char problem[128];

	if (!err)
		return;
	regerror(err, regex, problem, sizeof(problem));
	fail("bad pattern '%s': %s; write a basic regular expression with no comma in it", pattern,
	     problem);
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
	return strverscmp((*a)->fts_name, (*b)->fts_name);
}

/* A pattern sees the path in the form that it has itself: full, /a/b or a/b. */
static const char *subject(const struct cgroupfs *fs, const char *pattern, const char *path)
{
	size_t length = strlen(fs->mount);

	pattern += *pattern == '^';
	if (!strncmp(pattern, fs->mount, length))
		return path;
	if (*pattern == '/')
		return path[length] ? path + length : "/";
	return path[length] ? path + length + 1 : "";
}

void cgroupfs_match(const struct cgroupfs *fs, const char *pattern, struct words *matches)
{
	char *roots[] = { fs->mount, NULL };
	FTS *walk = check_memory(fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT | FTS_XDEV,
					  compare_names));
	const FTSENT *entry;
	regex_t regex;

	compile(&regex, pattern);
	while ((entry = fts_read(walk))) {
		const char *path = entry->fts_path;

		if (entry->fts_info == FTS_DNR && entry->fts_errno != ENOENT)
			notice("leaving out the cgroups below %s: %s", path,
			       strerror(entry->fts_errno));
		if (entry->fts_info != FTS_D ||
		    regexec(&regex, subject(fs, pattern, path), 0, NULL, 0))
			continue;
		words_add(matches, entry->fts_level ? path + strlen(fs->mount) + 1 : "/");
	}
	regfree(&regex);
	fts_close(walk);
}
