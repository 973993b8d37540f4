// SPDX-License-Identifier: GPL-2.0-only
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "profile/proc.h"
#include "util/memory.h"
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
	char path[32], *value;
	int64_t last = -1;
	uint64_t number;

	snprintf(path, sizeof(path), "/proc/%d/status", tid);
	value = proc_find_value(path, key);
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

bool proc_next_symbol(FILE *kallsyms, struct kernel_symbol *symbol)
{
	char line[1024], *rest;

	if (!fgets(line, sizeof(line), kallsyms))
		return false;
	symbol->address = strtoull(line, &rest, 16);
	symbol->module[0] = '\0';
	return sscanf(rest, " %c %511s %63s", &symbol->type, symbol->name, symbol->module) >= 2;
}
