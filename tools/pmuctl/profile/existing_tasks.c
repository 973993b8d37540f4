// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <sys/mman.h>

#include "profile/existing.h"
#include "profile/proc.h"
#include "util/memory.h"
#include "util/proc.h"

static bool is_read_only_file(const struct map2_body *body)
{
	return body->inode && body->protection == PROT_READ && body->flags == MAP_PRIVATE;
}

/* Returns false if the thread shows none, as a leader that has exited does. */
static bool add_maps(const struct sink *sink, pid_t pid, pid_t tid, bool read_only_too)
{
	struct map2_body body = { .map = { pid, tid } };
	FILE *file = proc_open(tid, "maps");
	bool any = false;
	char *line = NULL;
	size_t capacity;

	if (!file)
		return false;
	while (getline(&line, &capacity, file) > 0) {
		const char *name = proc_parse_map(line, &body);

		if (body.protection & PROT_EXEC)
			sink_add_record(sink, PERF_RECORD_MMAP2, PERF_RECORD_MISC_USER,
					&body, sizeof(body), name, 0);
		else if (read_only_too && is_read_only_file(&body))
			sink_add_record(sink, PERF_RECORD_MMAP2,
					PERF_RECORD_MISC_USER | PERF_RECORD_MISC_MMAP_DATA, &body,
					sizeof(body), name, 0);
		any = true;
	}
	free(line);
	fclose(file);
	return any;
}

static void add_name(const struct sink *sink, pid_t pid, pid_t tid)
{
	struct comm_body body = { pid, tid };
	char name[PROC_NAME_SIZE];

	if (proc_read_name(tid, name))
		sink_add_record(sink, PERF_RECORD_COMM, 0, &body, sizeof(body), name, 0);
}

static void add_process(const struct sink *sink, pid_t pid, bool read_only_too)
{
	DIR *threads = proc_open_threads(pid);
	bool has_maps = false;
	pid_t tid;

	if (!threads)
		return;
	while ((tid = proc_next_pid(threads))) {
		add_name(sink, pid, tid);
		has_maps = has_maps || add_maps(sink, pid, tid, read_only_too);
	}
	closedir(threads);
}

static void add_all_processes(const struct sink *sink, bool read_only_too)
{
	DIR *processes = opendir("/proc");
	pid_t pid;

	if (!processes)
		return;
	while ((pid = proc_next_pid(processes)))
		add_process(sink, pid, read_only_too);
	closedir(processes);
}

void existing_add_tasks(const struct sink *sink, const struct target *target, bool read_only_too)
{
	if (target_is_command(target))
		return;
	if (!proc_is_ours()) {
		notice("/proc is not that of this pid namespace, so running tasks will have no names; mount one that is");
		return;
	}
	if (target->whole_cpus)
		add_all_processes(sink, read_only_too);
	for (size_t i = 0; i < target->processes.nr; i++)
		add_process(sink, proc_process_of(target->processes.pids[i]), read_only_too);
	for (size_t i = 0; i < target->threads.nr; i++) {
		pid_t tid = target->threads.pids[i], pid = proc_process_of(tid);

		add_name(sink, pid, tid);
		add_maps(sink, pid, tid, read_only_too);
	}
}
