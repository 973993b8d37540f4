// SPDX-License-Identifier: GPL-2.0-only
#include <byteswap.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/recording.h"
#include "events/names.h"
#include "util/memory.h"

#define NR_FEATURES	64	/* perf has used about half of them */

#define DAMAGED_HEADER	"has a header that is damaged or cut short; record again"
#define COMPRESSED	"is compressed (perf record -z), which is not supported; record without -z, or read it with perf report"
#define PIPED		"was recorded into a pipe, which is not supported; record into a file, or read it with perf report"
#define COUNTS		"holds the counts of perf stat record, and no samples; read it with perf stat report"
#define THREADED	"is in the format of perf record --threads, which is not supported; read it with perf report"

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

static bool has_feature(const struct file_header *header, unsigned int feature)
{
	return header->features[0] >> feature & 1;
}

static const char *read_header(const struct recording *recording, struct file_header *header)
{
	struct cursor cursor = recording->file, start = recording->file;
	uint64_t magic = cursor_u64(&start);

	if (magic == bswap_64(FILE_MAGIC))
		return "has the other byte order; read it with perf report";
	if (magic != FILE_MAGIC)
		return "is not a perf.data file; name a recording";
	if (cursor_u64(&start) == offsetof(struct file_header, attr_size))
		return PIPED;

	cursor_copy(&cursor, header, sizeof(*header));
	if (cursor.overrun || header->size < sizeof(*header) || header->data.offset < header->size)
		return DAMAGED_HEADER;
	/* First, since perf marks these as compressed too. */
	if (has_feature(header, FEATURE_STAT))
		return COUNTS;
	if (has_feature(header, FEATURE_DIR_FORMAT))
		return THREADED;
	if (has_feature(header, FEATURE_COMPRESSED))
		return COMPRESSED;
	return NULL;
}

/* An unfinished file has no other. */
static char *name_by_number(const struct perf_event_attr *attr)
{
	const char *modes = attr->exclude_kernel ? ":u" : attr->exclude_user ? ":k" : "";
	struct event_name event;

	event_name_of(attr->type, attr->config, &event);
	return format_string("%s%s", event.name, modes);
}

/* room keeps events that share one long list of ids from taking quadratic time. */
static bool read_event(struct recording *recording, struct cursor entry, size_t *room)
{
	struct cursor stored = cursor_split(&entry, entry.left - sizeof(struct file_section));
	struct cursor ids = take_section(recording, &entry);
	struct perf_event_attr attr = {};
	char *name;

	if (ids.overrun || ids.left > *room)
		return false;
	*room -= ids.left;
	cursor_copy(&stored, &attr, stored.left < sizeof(attr) ? stored.left : sizeof(attr));
	name = name_by_number(&attr);
	records_add_event(&recording->events, &attr, name);
	free(name);
	while (ids.left >= sizeof(uint64_t))
		records_add_id(&recording->events, cursor_u64(&ids));
	return true;
}

static const char *read_events(struct recording *recording, const struct file_header *header)
{
	struct cursor rest = from_offset(recording, header->attrs.offset);
	struct cursor attrs = cursor_split(&rest, header->attrs.size);
	size_t room = recording->file.left;

	if (header->attr_size < PERF_ATTR_SIZE_VER0 + sizeof(struct file_section) ||
	    attrs.left < header->attr_size || attrs.left % header->attr_size)
		return DAMAGED_HEADER;
	while (attrs.left) {
		if (!read_event(recording, cursor_split(&attrs, header->attr_size), &room))
			return DAMAGED_HEADER;
	}
	if (!records_name_their_events(&recording->events))
		return "has several events whose samples cannot be told apart; record again";
	return NULL;
}

static void read_features(struct recording *recording, const struct file_header *header,
			  struct cursor table)
{
	for (unsigned int feature = 0; feature < NR_FEATURES; feature++) {
		struct cursor section;

		if (!has_feature(header, feature))
			continue;
		section = take_section(recording, &table);
		if (section.overrun)
			recording->is_damaged = true;
		else
			provenance_read(&recording->provenance, &recording->events, feature,
					section);
	}
}

struct survey {
	struct recording *recording;
	bool is_compressed;
};

static void look_at_sample(struct recording *recording, const struct record *sample)
{
	if (!recording->nr_samples++ || sample->time < recording->first_time)
		recording->first_time = sample->time;
	if (sample->time > recording->last_time)
		recording->last_time = sample->time;
	recording->nr_guest_samples += record_mode(sample) >= PERF_RECORD_MISC_GUEST_KERNEL;
}

/* An unfinished file has its events' names only in these. */
static void look_at_update(struct recording *recording, struct cursor body)
{
	uint64_t type = cursor_u64(&body), id = cursor_u64(&body);
	const char *name = cursor_string(&body);

	if (type == EVENT_UPDATE_NAME && name && *name)
		records_rename_event(&recording->events, id, name);
}

static void look(const struct record *record, void *context)
{
	struct survey *survey = context;
	struct recording *recording = survey->recording;
	uint32_t type = record->header.type;

	if (type == PERF_RECORD_SAMPLE)
		look_at_sample(recording, record);
	else if (type == PERF_RECORD_MMAP2 && record_mode(record) == PERF_RECORD_MISC_USER)
		recording->has_ids_in_maps |= record->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID;
	else if (type == RECORD_EVENT_UPDATE)
		look_at_update(recording, record->body);
	else if (type == RECORD_AUXTRACE)
		recording->has_hardware_trace = true;
	else if (type == RECORD_COMPRESSED || type == RECORD_COMPRESSED2)
		survey->is_compressed = true;
	else if (!type || type > RECORD_COMPRESSED2 ||
		 (type > RECORD_LAST_OF_KERNEL && type < RECORD_FIRST_OF_TOOLS))
		recording->nr_unknown_records++;
}

static const char *parse(struct recording *recording)
{
	struct survey survey = { recording };
	struct replay *replay = &recording->replay;
	struct file_header header;
	const char *problem;
	struct cursor rest;

	provenance_init(&recording->provenance);
	problem = read_header(recording, &header);
	if (!problem)
		problem = read_events(recording, &header);
	if (problem)
		return problem;

	/* A file that was cut short, or never given its size, has data to its end. */
	rest = from_offset(recording, header.data.offset);
	if (rest.overrun)
		return DAMAGED_HEADER;
	recording->is_unfinished = !header.data.size || !header.features[0];
	recording->is_damaged = header.data.size > rest.left;
	replay->events = &recording->events;
	replay->data = header.data.size && !recording->is_damaged ?
		       cursor_split(&rest, header.data.size) : rest;
	if (!recording->is_unfinished && !recording->is_damaged)
		read_features(recording, &header, rest);

	replay_survey(replay, look, &survey);
	recording->is_damaged |= header.data.size && replay->readable < replay->data.left;
	return survey.is_compressed ? COMPRESSED : NULL;
}

const char *recording_parse(struct recording *recording, const char *path, const void *bytes,
			    size_t size)
{
	*recording = (struct recording){ path, { bytes, size } };
	return parse(recording);
}

static void explain_bus_error(int signal)
{
	static const char message[] =
		"pmuctl: a file shrank or became unreadable while it was being read; try again\n";

	(void)!write(STDERR_FILENO, message, sizeof(message) - 1);
	_exit(EXIT_OUR_FAILURE);
}

static const char *remedy_for(int error)
{
	if (error == EMFILE)
		return "raise ulimit -n";
	return error == EACCES ? "read it as its owner" :
				 "run 'pmuctl record' first, or name another file";
}

static struct cursor map_file(const char *path, struct timespec *written)
{
	int fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) :
				     dup(STDIN_FILENO);
	struct stat status, inner;
	void *bytes;

	if (fd < 0 || fstat(fd, &status))
		fail("cannot open %s: %s; %s", path, strerror(errno), remedy_for(errno));
	if (!fstatat(fd, "data", &inner, 0) && !fstatat(fd, "data.0", &inner, 0))
		fail("%s " THREADED, path);
	if (!S_ISREG(status.st_mode) || !status.st_size)
		fail("%s is empty or not a file; name a recording", path);
	bytes = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (bytes == MAP_FAILED)
		fail("cannot map %s: %s; copy it to a local disk", path, strerror(errno));
	close(fd);
	*written = status.st_mtim;
	signal(SIGBUS, explain_bus_error);
	return (struct cursor){ bytes, status.st_size };
}

void recording_open(struct recording *recording, const char *path)
{
	const char *problem;

	*recording = (struct recording){ path, .replay.is_mapped = true };
	recording->file = map_file(path, &recording->written);
	problem = parse(recording);
	if (problem)
		fail("%s %s", path, problem);
}

void recording_close(struct recording *recording)
{
	if (recording->replay.is_mapped)
		munmap((void *)recording->file.at, recording->file.left);
	replay_free(&recording->replay);
	provenance_free(&recording->provenance);
	records_free_events(&recording->events);
}
