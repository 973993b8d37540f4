// SPDX-License-Identifier: GPL-2.0-only
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "profile/proc.h"
#include "util/text.h"

bool proc_is_ours(void)
{
	char self[32] = {};
	uint64_t pid;

	return readlink("/proc/self", self, sizeof(self) - 1) > 0 &&
	       text_to_count(self, INT_MAX, &pid) && (pid_t)pid == getpid();
}

FILE *proc_open(pid_t pid, const char *file)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/%s", pid, file);
	return fopen(path, "re");
}

DIR *proc_open_threads(pid_t pid)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/%d/task", pid);
	return opendir(path);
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

pid_t proc_process_of(pid_t tid)
{
	FILE *file = proc_open(tid, "status");
	uint64_t pid = 0;
	char line[256];

	if (!file)
		return 0;
	while (fgets(line, sizeof(line), file)) {
		if (!strncmp(line, "Tgid:", 5) && text_to_count(line + 5, INT_MAX, &pid))
			break;
	}
	fclose(file);
	return (pid_t)pid;
}

bool proc_next_symbol(FILE *kallsyms, struct kernel_symbol *symbol)
{
	char line[1024], *rest;

	if (!fgets(line, sizeof(line), kallsyms))
		return false;
	symbol->address = strtoull(line, &rest, 16);
	symbol->module[0] = '\0';
	return sscanf(rest, " %c %511s %63s", &symbol->type, symbol->name, symbol->module) >= 2;
}
