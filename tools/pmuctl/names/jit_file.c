// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "names/files.h"
#include "names/jit_file.h"
#include "util/proc.h"

const struct build_id jit_file_too_old = { BUILD_ID_SIZE, "a map that is older" };
const struct build_id jit_file_of_two = { BUILD_ID_SIZE, "a map of two JITs" };

bool jit_file_locate(struct jit_file *file, pid_t pid)
{
	int root = open_root_of(pid);
	int64_t own_pid = proc_status_number(pid, "NSpid");

	*file = (struct jit_file){ -1, pid, own_pid > 0 ? (pid_t)own_pid : pid,
				   proc_status_number(pid, "Uid") };
	if (root < 0)
		return false;
	/* If /tmp is a link, it leads to a place in the process's root, not in ours. */
	file->directory = open_directory(root, "/tmp");
	close(root);
	proc_read_birth(pid, &file->born);
	return true;
}

/* A service may have changed its user since we first looked. */
static bool may_own(const struct jit_file *file, uid_t owner)
{
	return !owner || owner == geteuid() || owner == file->user ||
	       (file->pid && owner == proc_status_number(file->pid, "Uid"));
}

/* Anyone can write to /tmp, and nobody tidies it. */
int jit_file_open(const struct jit_file *file)
{
	struct stat status;
	int fd, error;

	errno = ENOENT;
	fd = file->directory < 0 ? -1 : open_regular(file->directory, "perf-%d.map", file->own_pid);
	if (fd < 0)
		return -1;
	if (fstat(fd, &status) || !may_own(file, status.st_uid))
		error = EPERM;
	else if (status.st_mtime + 1 < file->born)	/* both are rounded */
		error = ESTALE;
	else
		return fd;
	close(fd);
	errno = error;
	return -1;
}
