// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/clock.h"
#include "util/memory.h"
#include "util/proc.h"
#include "util/text.h"

bool proc_is_ours(void)
{
	char self[32] = {};
	uint64_t pid;

	return readlink("/proc/self", self, sizeof(self) - 1) > 0 &&
	       text_to_count(self, INT_MAX, &pid) && (pid_t)pid == getpid();
}

const char *proc_path(char path[PROC_PATH_SIZE], pid_t pid, const char *file)
{
	snprintf(path, PROC_PATH_SIZE, "/proc/%d/%s", pid, file);
	return path;
}

const char *proc_path_of_descriptor(char path[PROC_PATH_SIZE], int fd)
{
	snprintf(path, PROC_PATH_SIZE, "/proc/self/fd/%d", fd);
	return path;
}

FILE *proc_open(pid_t pid, const char *file)
{
	char path[PROC_PATH_SIZE];

	return fopen(proc_path(path, pid, file), "re");
}

DIR *proc_open_threads(pid_t pid)
{
	char path[PROC_PATH_SIZE];

	return opendir(proc_path(path, pid, "task"));
}

pid_t proc_next_pid(DIR *directory)
{
	const struct dirent *entry;
	uint64_t pid;

	while ((entry = readdir(directory))) {
		if (text_to_count(entry->d_name, INT_MAX, &pid))
			return (pid_t)pid;
	}
	return 0;
}

bool proc_read_name(pid_t tid, char name[PROC_NAME_SIZE])
{
	FILE *file = proc_open(tid, "comm");
	size_t length;

	if (!file)
		return false;
	/* Only the last newline is not the name's own. */
	length = fread(name, 1, PROC_NAME_SIZE, file);
	fclose(file);
	if (length)
		name[length - 1] = '\0';
	return length;
}

char *proc_find_value(const char *path, const char *key)
{
	FILE *file = fopen(path, "re");
	char *line = NULL, *value = NULL;
	size_t capacity, length = strlen(key);

	if (!file)
		return NULL;
	while (!value && getline(&line, &capacity, file) > 0) {
		const char *at = line + length;

		if (strncmp(line, key, length) != 0)
			continue;
		at += strspn(at, " \t");
		if (*at++ != ':')
			continue;
		at += strspn(at, " \t");
		value = format_string("%.*s", (int)strcspn(at, "\n"), at);
	}
	free(line);
	fclose(file);
	return value;
}

int64_t proc_status_number(pid_t tid, const char *key)
{
	char path[PROC_PATH_SIZE], *value = proc_find_value(proc_path(path, tid, "status"), key);
	int64_t last = -1;
	uint64_t number;

	for (const char *at = value; at && text_take_number(&at, UINT32_MAX, &number);)
		last = (int64_t)number;
	free(value);
	return last;
}

pid_t proc_process_of(pid_t tid)
{
	int64_t pid = proc_status_number(tid, "Tgid");

	return pid < 0 ? 0 : (pid_t)pid;
}

bool proc_is_alive(pid_t tid)
{
	return tid > 0 && (!kill(tid, 0) || errno != ESRCH);
}

void proc_read_birth(pid_t pid, time_t *birth)
{
	FILE *file = proc_open(pid, "stat");
	char text[1024];
	const char *at;
	uint64_t ticks;

	if (!file)
		return;
	text[fread(text, 1, sizeof(text) - 1, file)] = '\0';
	fclose(file);
	/* It is the 22nd field. The second is the name, which may hold anything. */
	at = strrchr(text, ')');
	for (int field = 2; at && field < 22; field++)
		at = strchr(at + 1, ' ');
	if (at && text_take_number(&at, UINT64_MAX, &ticks))
		*birth = time(NULL) - (time_t)(clock_read(CLOCK_BOOTTIME) / NS_PER_SECOND -
					       ticks / sysconf(_SC_CLK_TCK));
}
