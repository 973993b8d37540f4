// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>

#include "analysis/machine.h"
#include "analysis/origins.h"
#include "unwind/unwind.h"
#include "util/memory.h"

/* Samples can follow an EXIT, so a process keeps its maps until so many more have exited. */
#define NR_EXITED 4096

struct thread {
	uint32_t tid;
	const char *name;		/* or NULL */
	struct process *process;	/* while it lives */
};

struct process {
	uint32_t pid;
	size_t nr_threads;
	size_t exit_number;
	struct maps maps;
};

static struct thread *get_thread(struct machine *machine, uint32_t tid)
{
	return index_get(&machine->threads, &tid);
}

static struct process *get_process(struct machine *machine, uint32_t pid)
{
	return index_get(&machine->processes, &pid);
}

void machine_init(struct machine *machine, const struct recording *recording,
		  const struct names_options *options)
{
	struct names_options completed = *options;

	if (recording) {
		completed.release = recording->provenance.release;
		completed.arch = recording->provenance.arch;
		completed.ended = recording->written;
	}
	*machine = (struct machine){
		.recording = recording,
		.names = names_open(&completed),
		.threads = { sizeof(uint32_t), sizeof(struct thread) },
		.processes = { sizeof(uint32_t), sizeof(struct process) },
		.exited = allocate(NR_EXITED, sizeof(struct process *)),
	};
	machine->unwinder = unwinder_open(machine->names, completed.arch);
	get_thread(machine, 0)->name = pool_string(&machine->commands, "swapper");
}

static void retire(struct machine *machine, struct process *process)
{
	struct process **slot = &machine->exited[machine->nr_exited % NR_EXITED];

	/* Its pid may have been given out again since. */
	if (*slot && !(*slot)->nr_threads && (*slot)->exit_number + NR_EXITED == machine->nr_exited)
		maps_clear(&(*slot)->maps);
	process->exit_number = machine->nr_exited++;
	*slot = process;
}

/* process is NULL if the thread has exited. */
static void move_thread(struct machine *machine, struct thread *thread, struct process *process)
{
	struct process *old = thread->process;

	thread->process = process;
	if (process)
		process->nr_threads++;
	if (old && !--old->nr_threads)
		retire(machine, old);
}

static void apply_comm(struct machine *machine, const struct record *record)
{
	struct cursor cursor = record->body;
	struct process *process;
	struct thread *thread;
	struct comm_body body;

	cursor_copy(&cursor, &body, sizeof(body));
	/* Tasks outside the recorder's namespace all appear as 0. */
	if (!body.tid)
		return;
	process = get_process(machine, body.pid);
	thread = get_thread(machine, body.tid);
	thread->name = pool_string(&machine->commands, cursor_string(&cursor));
	move_thread(machine, thread, process);
	if (record->header.misc & PERF_RECORD_MISC_COMM_EXEC)
		maps_clear(&process->maps);
}

static void apply_task(struct machine *machine, const struct record *record)
{
	struct cursor cursor = record->body;
	const struct thread *parent;
	struct process *process;
	struct thread *thread;
	struct task_body body;

	cursor_copy(&cursor, &body, sizeof(body));
	if (!body.tid)
		return;
	thread = get_thread(machine, body.tid);
	if (record->header.type == PERF_RECORD_EXIT) {
		move_thread(machine, thread, NULL);
		return;
	}

	parent = body.ptid ? get_thread(machine, body.ptid) : NULL;
	thread->name = parent && parent->process ? parent->name : NULL;
	process = get_process(machine, body.pid);
	move_thread(machine, thread, process);
	/* perf marks the forks that it makes up for tasks that were there. */
	if (body.pid != body.ppid && !(record->header.misc & PERF_RECORD_MISC_FORK_EXEC))
		maps_copy(&process->maps, &get_process(machine, body.ppid)->maps);
}

static void apply_map(struct machine *machine, const struct record *record)
{
	const struct origin *origin;
	struct cursor body = record->body;
	uint32_t pid = cursor_u32(&body);
	struct map map;

	if (!origins_read_map(&map, record, machine->recording, machine->names))
		return;
	origin = &map.object->origin;
	if (origin->kind >= OBJECT_KERNEL)
		maps_insert(&machine->kernel_maps, &map);
	else if (pid)
		maps_insert(&get_process(machine, pid)->maps, &map);
}

void machine_apply(struct machine *machine, const struct record *record)
{
	switch (record->header.type) {
	case PERF_RECORD_COMM:
		apply_comm(machine, record);
		break;
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		apply_task(machine, record);
		break;
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
	case PERF_RECORD_KSYMBOL:
		apply_map(machine, record);
		break;
	}
}

const char *machine_command(struct machine *machine, uint32_t tid)
{
	const struct thread *thread = index_find(&machine->threads, &tid);
	char number[sizeof(":-2147483648")];

	if (thread && thread->name)
		return thread->name;
	snprintf(number, sizeof(number), ":%d", (int)tid);
	return pool_string(&machine->commands, number);
}

const struct maps *machine_maps(struct machine *machine, uint32_t pid)
{
	return &get_process(machine, pid)->maps;
}

const struct map *machine_find_map(struct machine *machine, uint32_t pid, uint64_t address,
				   bool in_kernel)
{
	return maps_find(in_kernel ? &machine->kernel_maps : machine_maps(machine, pid), address);
}

void machine_free(struct machine *machine)
{
	for (size_t i = 0; i < machine->processes.nr; i++) {
		struct process *process = machine->processes.items[i];

		maps_clear(&process->maps);
	}
	free(machine->exited);
	maps_clear(&machine->kernel_maps);
	pool_free(&machine->commands);
	index_free(&machine->processes);
	index_free(&machine->threads);
	unwinder_close(machine->unwinder);
	names_close(machine->names);
}
