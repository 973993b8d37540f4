// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: forge FILE <SCRIPT. Writes a perf.data file, with none of the utility's code.
 *
 * A line of the script is a word and its values. Names may hold \xNN.
 *
 *	event NAME CONFIG [SAMPLE_TYPE [REGISTERS]]	before all else
 *	pid, tid, cpu, time, weight or id N	for the records that follow; pid sets tid too
 *	comm NAME, exec NAME, fork PARENT, exit
 *	map START LENGTH OFFSET PATH, kernel START LENGTH OFFSET PATH
 *	sample ADDRESS...		innermost first; the kernel's have the top bit set
 *	sample ADDRESS... + WORD...	with the fields that come after the chain
 *	lost ID N, record TYPE WORD..., round
 *	unfinished			leave out the features, as a killed recorder does
 *
 * Each record is a nanosecond later than the one before.
 */
#include <err.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIELDS	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | \
		 PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD)

#define MAX_EVENTS	4
#define NAME_SIZE	64
#define DATA_OFFSET	1024
#define EVENT_NAMES	12	/* the feature's number */

static struct perf_event_attr attrs[MAX_EVENTS];
static char names[MAX_EVENTS][NAME_SIZE];
static uint64_t nr_events;
static uint64_t pid = 1, tid = 1, cpu, now = 1, weight = 1, id = 1;
static bool is_unfinished;
static FILE *file;

static uint64_t words[UINT16_MAX / 8];
static size_t nr_words;

static void add(uint64_t word)
{
	if (nr_words + 1 >= sizeof(words) / sizeof(*words))
		errx(1, "the record is too long");
	words[nr_words++] = word;
}

static void add_pair(uint32_t first, uint32_t second)
{
	add((uint64_t)second << 32 | first);
}

static void add_name(const char *text)
{
	for (int shift = 0;; shift = (shift + 8) % 64) {
		uint64_t byte = (unsigned char)*text++;

		if (byte == '\\' && text[0] == 'x' && text[1] && text[2]) {
			byte = strtoul((char[]){ text[1], text[2], 0 }, NULL, 16);
			text += 3;
		}
		if (!shift)
			add(0);
		words[nr_words - 1] |= byte << shift;
		if (!byte)
			return;
	}
}

static void write_record(uint32_t type, uint16_t misc)
{
	struct perf_event_header header = { type, misc, (1 + nr_words) * sizeof(*words) };

	fwrite(&header, sizeof(header), 1, file);
	fwrite(words, sizeof(*words), nr_words, file);
	nr_words = 0;
	now++;
}

static void add_origin(void)
{
	add_pair(pid, tid);
	add(now);
	if (attrs[id - 1].sample_type & PERF_SAMPLE_CPU)
		add(cpu);
}

static void write_sideband(uint32_t type, uint16_t misc)
{
	add_origin();
	add(id);
	write_record(type, misc);
}

static uint64_t take_number(char **line)
{
	char *start = *line;
	uint64_t number = strtoull(start, line, 0);

	if (*line == start)
		errx(1, "expected a number at '%s'", start);
	*line += strspn(*line, " ");
	return number;
}

static uint16_t mode_of(bool in_kernel)
{
	return in_kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER;
}

static void write_sample(char *line)
{
	uint64_t ip = strtoull(line, NULL, 0), context = 0;
	size_t count_at;

	add(id);
	add(ip);
	add_origin();
	add(weight);
	if (attrs[id - 1].sample_type & PERF_SAMPLE_CALLCHAIN) {
		count_at = nr_words;
		for (add(0); *line && *line != '+';) {
			uint64_t address = take_number(&line);
			uint64_t own = address >> 63 ? PERF_CONTEXT_KERNEL : PERF_CONTEXT_USER;

			if (own != context)
				add(own);
			context = own;
			add(address);
		}
		words[count_at] = nr_words - count_at - 1;
	}
	for (line += strcspn(line, "+"), line += strspn(line, "+"); *line;)
		add(take_number(&line));
	write_record(PERF_RECORD_SAMPLE, mode_of(ip >> 63));
}

static void write_map(char *line, bool in_kernel)
{
	add_pair(in_kernel ? UINT32_MAX : pid, in_kernel ? 0 : tid);
	for (int i = 0; i < 3; i++)
		add(take_number(&line));
	add_name(line);
	write_sideband(PERF_RECORD_MMAP, mode_of(in_kernel));
}

static void write_comm(const char *name, uint16_t misc)
{
	add_pair(pid, tid);
	add_name(name);
	write_sideband(PERF_RECORD_COMM, misc);
}

static void write_task(uint32_t type, uint32_t parent)
{
	add_pair(pid, parent);
	add_pair(tid, parent);
	add(now);
	write_sideband(type, 0);
}

static void write_other(uint32_t type, char *line)
{
	while (*line)
		add(take_number(&line));
	if (type < 64)
		write_sideband(type, 0);
	else
		write_record(type, 0);
}

static void add_event(char *line)
{
	if (nr_events == MAX_EVENTS)
		errx(1, "too many events");
	snprintf(names[nr_events], NAME_SIZE, "%s", strsep(&line, " "));
	attrs[nr_events] = (struct perf_event_attr){
		.size = sizeof(*attrs), .config = take_number(&line), .sample_period = 1,
		.sample_id_all = 1,
	};
	attrs[nr_events].sample_type = *line ? take_number(&line) : FIELDS | PERF_SAMPLE_CALLCHAIN;
	attrs[nr_events++].sample_regs_user = *line ? take_number(&line) : 0;
}

static bool set_variable(const char *name, char *line)
{
	static const struct {
		const char *name;
		uint64_t *value;
	} variables[] = {
		{ "pid", &pid }, { "tid", &tid }, { "cpu", &cpu }, { "time", &now },
		{ "weight", &weight }, { "id", &id }, {}
	};

	for (int i = 0; variables[i].name; i++) {
		if (strcmp(name, variables[i].name) != 0)
			continue;
		*variables[i].value = take_number(&line);
		tid = variables[i].value == &pid ? pid : tid;
		return true;
	}
	return false;
}

static void obey(const char *word, char *line)
{
	if (!strcmp(word, "sample")) {
		write_sample(line);
	} else if (!strcmp(word, "event")) {
		add_event(line);
	} else if (!strcmp(word, "comm") || !strcmp(word, "exec")) {
		write_comm(line, *word == 'e' ? PERF_RECORD_MISC_COMM_EXEC : 0);
	} else if (!strcmp(word, "fork")) {
		write_task(PERF_RECORD_FORK, take_number(&line));
	} else if (!strcmp(word, "exit")) {
		write_task(PERF_RECORD_EXIT, pid);
	} else if (!strcmp(word, "map") || !strcmp(word, "kernel")) {
		write_map(line, *word == 'k');
	} else if (!strcmp(word, "lost")) {
		write_other(PERF_RECORD_LOST, line);
	} else if (!strcmp(word, "record")) {
		uint32_t type = take_number(&line);

		write_other(type, line);
	} else if (!strcmp(word, "round")) {
		write_record(68, 0);
	} else if (!strcmp(word, "unfinished")) {
		is_unfinished = true;
	} else if (*word && !set_variable(word, line)) {
		errx(1, "unknown word '%s'", word);
	}
}

static void write_event_names(void)
{
	uint64_t each = sizeof(*attrs) + 2 * sizeof(uint32_t) + NAME_SIZE + sizeof(id);
	uint64_t section[] = { ftell(file) + 16, 2 * sizeof(uint32_t) + nr_events * each };

	fwrite(section, sizeof(section), 1, file);
	fwrite((uint32_t[]){ nr_events, sizeof(*attrs) }, sizeof(uint32_t), 2, file);
	for (id = 1; id <= nr_events; id++) {
		fwrite(&attrs[id - 1], sizeof(*attrs), 1, file);
		fwrite((uint32_t[]){ 1, NAME_SIZE }, sizeof(uint32_t), 2, file);
		fwrite(names[id - 1], NAME_SIZE, 1, file);
		fwrite(&id, sizeof(id), 1, file);
	}
}

static void write_header(uint64_t end)
{
	uint64_t entry_size = sizeof(*attrs) + 16, ids = 104, entries = ids + 8 * nr_events;
	uint64_t header[13] = {
		0x32454c4946524550, sizeof(header), entry_size, entries, nr_events * entry_size,
		DATA_OFFSET, end - DATA_OFFSET, 0, 0, is_unfinished ? 0 : 1 << EVENT_NAMES,
	};

	rewind(file);
	fwrite(header, sizeof(header), 1, file);
	for (id = 1; id <= nr_events; id++)
		fwrite(&id, sizeof(id), 1, file);
	for (uint64_t i = 0; i < nr_events; i++) {
		fwrite(&attrs[i], sizeof(*attrs), 1, file);
		fwrite((uint64_t[]){ ids + 8 * i, 8 }, sizeof(uint64_t), 2, file);
	}
}

int main(int argc, char **argv)
{
	char *line = NULL;
	size_t capacity;
	long end;

	file = argc == 2 ? fopen(argv[1], "w") : NULL;
	if (!file || fseek(file, DATA_OFFSET, SEEK_SET))
		errx(2, "usage: forge FILE <SCRIPT");
	while (getline(&line, &capacity, stdin) > 0) {
		char *word = line + strspn(line, " \t"), *rest = word + strcspn(word, "\n ");

		word[strcspn(word, "\n")] = '\0';
		if (*rest)
			*rest++ = '\0';
		obey(word, rest);
	}
	free(line);

	end = ftell(file);
	if (!is_unfinished)
		write_event_names();
	write_header(end);
	return fclose(file) != 0;
}
