// SPDX-License-Identifier: GPL-2.0-only
/* EXIT records are ignored: samples can follow them, and FORK renews an id. */
#include <stdio.h>

#include "analysis/machine.h"

struct thread {
	uint32_t tid;
	const char *name;	/* in the recording, or NULL */
};

struct process {
	uint32_t pid;
	struct maps maps;
};

static struct thread *get_thread(struct machine *machine, uint32_t tid)
{
	return index_get(&machine->threads, &tid);
}

static struct maps *get_maps(struct machine *machine, uint32_t pid)
{
	struct process *process = index_get(&machine->processes, &pid);

	return &process->maps;
}

void machine_init(struct machine *machine, const struct recording *recording)
{
	*machine = (struct machine){
		.threads = { sizeof(uint32_t), sizeof(struct thread) },
		.processes = { sizeof(uint32_t), sizeof(struct process) },
		.objects.kernel.release = recording->release,
	};
	get_thread(machine, 0)->name = "swapper";
}

static bool is_in_kernel(const struct record *record)
{
	return (record->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
}

static void apply_comm(struct machine *machine, const struct record *record)
{
	struct cursor cursor = record->body;
	struct comm_body body;

	cursor_copy(&cursor, &body, sizeof(body));
	/* Tasks outside the recorder's namespace all appear as 0. */
	if (!body.tid)
		return;
	get_thread(machine, body.tid)->name = cursor_string(&cursor);
	if (record->header.misc & PERF_RECORD_MISC_COMM_EXEC)
		maps_clear(get_maps(machine, body.pid));
}

static void apply_fork(struct machine *machine, const struct record *record)
{
	struct cursor cursor = record->body;
	struct task_body body;
	const char *name;

	cursor_copy(&cursor, &body, sizeof(body));
	if (!body.tid)
		return;
	name = get_thread(machine, body.ptid)->name;
	get_thread(machine, body.tid)->name = name;
	/* perf marks the forks that it makes up for tasks that were there. */
	if (body.pid != body.ppid && !(record->header.misc & PERF_RECORD_MISC_FORK_EXEC))
		maps_copy(get_maps(machine, body.pid), get_maps(machine, body.ppid));
}

/* size tells MMAP from MMAP2. */
static void apply_map(struct machine *machine, const struct record *record, size_t size)
{
	const size_t prefix_length = strlen(KERNEL_MAP_PREFIX);
	struct cursor cursor = record->body;
	struct map2_body body = {};
	struct origin origin;
	struct map map;

	cursor_copy(&cursor, &body, size);
	origin = (struct origin){
		.path = cursor_string(&cursor),
		.inode = record->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID ? 0 : body.inode,
		.pid = body.map.pid,
		.in_kernel = is_in_kernel(record),
	};
	if (!origin.path || !origin.pid)
		return;
	if (origin.in_kernel && !strncmp(origin.path, KERNEL_MAP_PREFIX, prefix_length)) {
		machine->objects.kernel.symbol = origin.path + prefix_length;
		machine->objects.kernel.address = body.map.offset;
		origin.path = KERNEL_MAP_PREFIX;
	}

	map = (struct map){
		.start = body.map.start,
		.end = body.map.start + body.map.length,
		.offset = origin.in_kernel ? body.map.start : body.map.offset,
		.object = objects_get(&machine->objects, &origin),
	};
	maps_insert(origin.in_kernel ? &machine->kernel_maps : get_maps(machine, origin.pid), &map);
}

void machine_apply(struct machine *machine, const struct record *record)
{
	switch (record->header.type) {
	case PERF_RECORD_COMM:
		apply_comm(machine, record);
		break;
	case PERF_RECORD_FORK:
		apply_fork(machine, record);
		break;
	case PERF_RECORD_MMAP:
		apply_map(machine, record, sizeof(struct map_body));
		break;
	case PERF_RECORD_MMAP2:
		apply_map(machine, record, sizeof(struct map2_body));
		break;
	}
}

void machine_locate(struct machine *machine, const struct record *sample,
		    struct location *location)
{
	const char *name = get_thread(machine, sample->tid)->name;
	const struct map *map;

	*location = (struct location){ .place = sample->ip, .in_kernel = is_in_kernel(sample) };
	if (name)
		strncpy(location->command, name, COMMAND_SIZE - 1);
	else
		snprintf(location->command, COMMAND_SIZE, ":%d", (int)sample->tid);

	map = maps_find(location->in_kernel ? &machine->kernel_maps :
					      get_maps(machine, sample->pid), sample->ip);
	if (!map)
		return;
	location->object = map->object;
	location->place = sample->ip - map->start + map->offset;
	location->symbol = objects_find_symbol(&machine->objects, map->object, location->place);
	if (location->symbol)
		location->place = 0;
}

void machine_free(struct machine *machine)
{
	for (size_t i = 0; i < machine->processes.nr; i++) {
		struct process *process = machine->processes.items[i];

		maps_clear(&process->maps);
	}
	index_free(&machine->processes);
	index_free(&machine->threads);
	maps_clear(&machine->kernel_maps);
	objects_free(&machine->objects);
}
