// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "profile/writer.h"
#include "util/memory.h"

static char *draft_path;

static void remove_draft(void)
{
	if (draft_path)
		unlink(draft_path);
	free(draft_path);
	draft_path = NULL;
}

static void note_error(struct writer *writer, int error)
{
	if (!writer->error)
		writer->error = error;
}

/* Returns how much was written. */
static size_t write_at(struct writer *writer, const void *bytes, size_t size, uint64_t offset)
{
	size_t done = 0;

	while (done < size) {
		ssize_t written = pwrite(writer->fd, (const char *)bytes + done, size - done,
					 (off_t)(offset + done));

		if (written <= 0) {
			note_error(writer, written ? errno : ENOSPC);
			break;
		}
		done += written;
	}
	return done;
}

static void append(struct writer *writer, const void *bytes, size_t size)
{
	if (!writer->error && write_at(writer, bytes, size, writer->end) == size)
		writer->end += size;
}

static void add_batch(void *context, const void *records, size_t size)
{
	struct writer *writer = context;
	size_t written = writer->error ? 0 : write_at(writer, records, size, writer->end);

	if (written == size) {
		writer->end += size;
		return;
	}
	for_each_record(record, records, size) {
		if ((const char *)record + record->size <= (const char *)records + written)
			writer->end += record->size;
		else
			writer->nr_unwritten += record->type == PERF_RECORD_SAMPLE;
	}
}

void writer_end_round(struct writer *writer)
{
	struct perf_event_header header = { RECORD_FINISHED_ROUND, 0, sizeof(header) };

	append(writer, &header, sizeof(header));
}

/* The header has its place on the disk already, so this works on a full one. */
void writer_commit(struct writer *writer)
{
	writer->header.data.size = writer->end - writer->header.data.offset;
	write_at(writer, &writer->header, sizeof(writer->header), 0);
}

static int open_draft(const char *path)
{
	const char *slash = strrchr(path, '/');
	char *template = format_string("%.*s.pmuctl-XXXXXX", slash ? (int)(slash + 1 - path) : 0,
				       path);
	int fd = mkostemp(template, O_CLOEXEC);

	if (fd < 0)
		fail_to_write(path, errno);
	draft_path = template;
	atexit(remove_draft);
	return fd;
}

/* What has nothing to keep is written in place: a device, or an empty file. */
static int open_file(struct writer *writer)
{
	struct stat name, file = {};

	if (lstat(writer->path, &name))
		return open_draft(writer->path);

	stat(writer->path, &file);
	if (S_ISFIFO(file.st_mode))
		fail("cannot record into the pipe %s; name a file", writer->path);
	if (!S_ISREG(file.st_mode) || !file.st_size)
		return open(writer->path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY, 0600);

	if (S_ISLNK(name.st_mode)) {
		const char *target = realpath(writer->path, NULL);

		if (!target)
			return -1;
		writer->path = target;
	}
	return open_draft(writer->path);
}

/* Each event has one id: its index + 1, as in the module's records. */
static void add_attrs(struct writer *writer)
{
	size_t nr = writer->description->events->nr;
	uint64_t ids = writer->end;

	for (uint64_t id = 1; id <= nr; id++)
		append(writer, &id, sizeof(id));

	writer->header.attr_size = sizeof(struct perf_event_attr) + sizeof(struct file_section);
	writer->header.attrs.offset = writer->end;
	writer->header.attrs.size = nr * writer->header.attr_size;
	for (size_t i = 0; i < nr; i++) {
		struct file_section section = { ids + i * sizeof(uint64_t), sizeof(uint64_t) };
		struct perf_event_attr attr = features_event_attr(writer->description, i);

		append(writer, &attr, sizeof(attr));
		append(writer, &section, sizeof(section));
	}
}

/* The features have them too, but an unfinished file has no features. */
static void add_event_names(struct writer *writer)
{
	const struct event_list *list = writer->description->events;

	for (size_t i = 0; i < list->nr; i++) {
		struct event_update_body body = { EVENT_UPDATE_NAME, i + 1 };
		char *name = features_event_name(list, i);

		sink_add_record(&writer->sink, RECORD_EVENT_UPDATE, 0, &body, sizeof(body), name,
				0);
		free(name);
	}
}

void writer_check(const char *path)
{
	int fd = open_file(&(struct writer){ path });

	if (fd < 0)
		fail_to_write(path, errno);
	close(fd);
	remove_draft();
}

void writer_open(struct writer *writer, const char *path, const struct description *description)
{
	*writer = (struct writer){
		.path = path,
		.description = description,
		.sink = { add_batch, writer },
		.header = { FILE_MAGIC, sizeof(writer->header) },
		.end = sizeof(writer->header),
	};
	writer->fd = open_file(writer);
	if (writer->fd < 0)
		fail_to_write(path, errno);

	add_attrs(writer);
	writer->header.data.offset = writer->end;
	add_event_names(writer);
	writer_commit(writer);
	if (writer->error)
		fail_to_write(path, writer->error);
}

void writer_publish(struct writer *writer)
{
	char *old;

	if (!draft_path)
		return;

	/* The command runs by now, so a failure must not cost its recording. */
	old = format_string("%s.old", writer->path);
	if ((rename(writer->path, old) && errno != ENOENT) ||
	    rename(draft_path, writer->path)) {
		notice("cannot replace %s and keep it as %s: %s; recording to %s instead",
		       writer->path, old, strerror(errno), draft_path);
		writer->path = draft_path;
	} else {
		free(draft_path);
	}
	draft_path = NULL;
	free(old);
}

void writer_close(struct writer *writer, const struct pool *builds)
{
	struct features features;

	writer_commit(writer);
	features_make(&features, writer->description, builds, writer->end);
	append(writer, features.bytes, features.size);
	free(features.bytes);

	writer->header.features[0] = writer->error ? 0 : features.present;
	write_at(writer, &writer->header, sizeof(writer->header), 0);
	if (close(writer->fd))
		note_error(writer, errno);
}
