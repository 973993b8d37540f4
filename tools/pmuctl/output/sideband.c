// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <sys/mman.h>

#include "output/sideband.h"
#include "util/text.h"

static void print_name(FILE *file, const struct cursor *cursor)
{
	const char *name = cursor_string(cursor);

	text_print(file, name ? name : "", "");
}

static void print_comm(struct sample_printer *printer, const struct record *record)
{
	struct cursor cursor = record->body;
	struct comm_body body;

	cursor_copy(&cursor, &body, sizeof(body));
	samples_print_start(printer, record, body.tid);
	fprintf(printer->file, "PERF_RECORD_COMM%s: ",
		record->header.misc & PERF_RECORD_MISC_COMM_EXEC ? " exec" : "");
	print_name(printer->file, &cursor);
	fprintf(printer->file, ":%d/%d\n", (int)body.pid, (int)body.tid);
}

static void print_task(struct sample_printer *printer, const struct record *record)
{
	bool is_fork = record->header.type == PERF_RECORD_FORK;
	struct cursor cursor = record->body;
	struct task_body body;

	cursor_copy(&cursor, &body, sizeof(body));
	/* The machine does not pass the idle task's name on, and perf does. */
	samples_print_start(printer, record, is_fork && !body.ptid ? 0 : body.tid);
	fprintf(printer->file, "PERF_RECORD_%s(%d:%d):(%d:%d)\n", is_fork ? "FORK" : "EXIT",
		(int)body.pid, (int)body.tid, (int)body.ppid, (int)body.ptid);
}

/* The file's build id, or else its device and inode; and the access. */
static void print_map2(FILE *file, const struct record *record, const struct map2_body *body)
{
	if (record->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID) {
		fputs(" <", file);
		for (size_t i = 0; i < body->build.size && i < BUILD_ID_SIZE; i++)
			fprintf(file, "%02x", body->build.bytes[i]);
		fputc('>', file);
	} else {
		fprintf(file, " %02x:%02x %" PRIu64 " %" PRIu64, body->major, body->minor,
			body->inode, body->generation);
	}
	fprintf(file, "]: %c%c%c%c ", body->protection & PROT_READ ? 'r' : '-',
		body->protection & PROT_WRITE ? 'w' : '-', body->protection & PROT_EXEC ? 'x' : '-',
		body->flags & MAP_SHARED ? 's' : 'p');
}

static void print_map(struct sample_printer *printer, const struct record *record)
{
	bool is_map2 = record->header.type == PERF_RECORD_MMAP2;
	struct cursor cursor = record->body;
	FILE *file = printer->file;
	struct map2_body body;

	cursor_copy(&cursor, &body, is_map2 ? sizeof(body) : sizeof(body.map));
	samples_print_start(printer, record, body.map.tid);
	fprintf(file, "PERF_RECORD_MMAP%s %d/%d: [%#" PRIx64 "(%#" PRIx64 ") @ %#" PRIx64,
		is_map2 ? "2" : "", (int)body.map.pid, (int)body.map.tid, body.map.start,
		body.map.length, body.map.offset);
	if (is_map2)
		print_map2(file, record, &body);
	else
		fputs(record->header.misc & PERF_RECORD_MISC_MMAP_DATA ? "]: r " : "]: x ", file);
	print_name(file, &cursor);
	fputc('\n', file);
}

static void print_loss(struct sample_printer *printer, const struct record *record)
{
	struct cursor cursor = record->body;

	cursor_u64(&cursor);	/* the event's id */
	samples_print_start(printer, record, record->tid);
	fprintf(printer->file, "PERF_RECORD_LOST lost %" PRIu64 "\n", cursor_u64(&cursor));
}

void sideband_print(struct sample_printer *printer, const struct record *record,
		    unsigned int kinds)
{
	const struct cpus *cpus = printer->options->filter.cpus;
	uint32_t type = record->header.type;

	if (cpus && record->cpu != NO_ID && !cpus_have(cpus, record->cpu))
		return;
	if ((kinds & SIDEBAND_TASKS) && type == PERF_RECORD_COMM)
		print_comm(printer, record);
	if ((kinds & SIDEBAND_TASKS) && (type == PERF_RECORD_FORK || type == PERF_RECORD_EXIT))
		print_task(printer, record);
	if ((kinds & SIDEBAND_MAPS) && (type == PERF_RECORD_MMAP || type == PERF_RECORD_MMAP2))
		print_map(printer, record);
	if ((kinds & SIDEBAND_LOSSES) && type == PERF_RECORD_LOST)
		print_loss(printer, record);
}
