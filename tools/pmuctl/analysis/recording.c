// SPDX-License-Identifier: GPL-2.0-only
#include <byteswap.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/recording.h"
#include "util/memory.h"

struct event_id {
	uint64_t id;
	size_t event;
};

static struct cursor map_file(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat status;
	void *bytes;

	if (fd < 0 || fstat(fd, &status))
		fail("cannot open %s: %s; %s", path, strerror(errno), errno == EACCES ?
		     "read it as its owner" : "run 'pmuctl record' first, or name a file with -i");
	if (!S_ISREG(status.st_mode) || !status.st_size)
		fail("%s is empty or not a file; name a recording with -i", path);
	bytes = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (bytes == MAP_FAILED)
		fail("cannot map %s: %s; copy it to a local disk", path, strerror(errno));
	close(fd);
	return (struct cursor){ bytes, status.st_size };
}

static struct cursor from_offset(const struct recording *recording, uint64_t offset)
{
	struct cursor rest = recording->file;

	cursor_split(&rest, offset);
	return rest;
}

/* Follows the file_section at the cursor. */
static struct cursor take_section(const struct recording *recording, struct cursor *cursor)
{
	struct cursor rest = from_offset(recording, cursor_u64(cursor));
	struct cursor section = cursor_split(&rest, cursor_u64(cursor));

	section.overrun |= cursor->overrun;
	return section;
}

static _Noreturn void fail_damaged(const struct recording *recording)
{
	fail("the header of %s is damaged or cut short; record again", recording->path);
}

static void read_header(const struct recording *recording, struct file_header *header)
{
	struct cursor cursor = recording->file, start = recording->file;
	uint64_t magic = cursor_u64(&start);

	if (magic == bswap_64(FILE_MAGIC))
		fail("%s has the other byte order; read it with perf report", recording->path);
	if (magic != FILE_MAGIC)
		fail("%s is not a perf.data file; name a recording with -i", recording->path);
	if (cursor_u64(&start) == offsetof(struct file_header, attr_size))
		fail("%s was recorded into a pipe; read it with perf report", recording->path);

	cursor_copy(&cursor, header, sizeof(*header));
	if (cursor.overrun || header->size < sizeof(*header))
		fail_damaged(recording);
}

static void read_event(struct recording *recording, struct cursor entry)
{
	size_t size = entry.left - sizeof(struct file_section), index = recording->nr_events++;
	struct recorded_event *event = &recording->events[index];
	struct cursor attr = cursor_split(&entry, size);
	struct cursor ids = take_section(recording, &entry);

	if (ids.overrun)
		fail_damaged(recording);
	cursor_copy(&attr, &event->attr, size < sizeof(event->attr) ? size : sizeof(event->attr));
	event_name_of(event->attr.type, event->attr.config, &event->by_number);
	event->name = event->by_number.name;
	while (ids.left >= sizeof(uint64_t)) {
		uint64_t id = cursor_u64(&ids);
		struct event_id *found = index_get(&recording->ids, &id);

		found->event = index;
	}
}

static void read_events(struct recording *recording, const struct file_header *header)
{
	struct cursor rest = from_offset(recording, header->attrs.offset);
	struct cursor attrs = cursor_split(&rest, header->attrs.size);

	if (header->attr_size < PERF_ATTR_SIZE_VER0 + sizeof(struct file_section) ||
	    attrs.left < header->attr_size)
		fail_damaged(recording);

	recording->events = allocate(attrs.left / header->attr_size, sizeof(*recording->events));
	while (attrs.left >= header->attr_size)
		read_event(recording, cursor_split(&attrs, header->attr_size));
}

static const char *take_string(struct cursor *cursor)
{
	uint32_t size = cursor_u32(cursor);
	struct cursor string = cursor_split(cursor, size);

	return cursor_string(&string);
}

static void read_event_names(struct recording *recording, struct cursor section)
{
	uint32_t nr = cursor_u32(&section), attr_size = cursor_u32(&section);

	for (size_t i = 0; i < nr && i < recording->nr_events; i++) {
		const char *name;
		uint64_t nr_ids;

		cursor_split(&section, attr_size);
		nr_ids = cursor_u32(&section);
		name = take_string(&section);
		cursor_split(&section, nr_ids * sizeof(uint64_t));
		if (name)
			recording->events[i].name = name;
	}
}

static void read_features(struct recording *recording, uint64_t present, struct cursor table)
{
	recording->unfinished = !present;
	for (unsigned int feature = 0; feature < 64; feature++) {
		struct cursor section;

		if (!(present >> feature & 1))
			continue;
		section = take_section(recording, &table);
		recording->unfinished |= section.overrun;
		if (feature == FEATURE_OSRELEASE)
			recording->release = take_string(&section);
		if (feature == FEATURE_EVENT_DESC)
			read_event_names(recording, section);
	}
}

void recording_open(struct recording *recording, const char *path)
{
	struct file_header header;
	struct cursor rest;

	*recording = (struct recording){
		.path = path,
		.file = map_file(path),
		.ids = { sizeof(uint64_t), sizeof(struct event_id) },
	};
	read_header(recording, &header);
	read_events(recording, &header);

	/* A file that was cut short, or never given its size, has data to its end. */
	rest = from_offset(recording, header.data.offset);
	if (!header.data.size || header.data.size > rest.left)
		header.data.size = rest.left;
	recording->data = cursor_split(&rest, header.data.size);
	read_features(recording, header.features[0], rest);
}

bool recording_find_event(const struct recording *recording, uint64_t id, size_t *event)
{
	const struct event_id *found = index_find(&recording->ids, &id);

	/* What belongs to no event has the first one's layout. */
	*event = found ? found->event : 0;
	return found || !id;
}

void recording_close(struct recording *recording)
{
	munmap((void *)recording->file.at, recording->file.left);
	index_free(&recording->ids);
	free(recording->events);
}
