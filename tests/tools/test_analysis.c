// SPDX-License-Identifier: GPL-2.0-only
/* Reading recordings, on files made here about this very program. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/profile.h"
#include "output/shares.h"
#include "profile/existing.h"
#include "profile/sampling.h"
#include "profile/writer.h"
#include "unit.h"
#include "util/message.h"

#define PATH		"perf.data"
#define NR_PAGES	64

enum { WHOLE = 0, PARTIAL = 10, REFUSED = EXIT_OUR_FAILURE };

static struct event_list events;
static struct writer writer;

/* A record: its body, a name of up to 7 bytes, and its trailer. */
static void add_timed(uint32_t type, uint16_t misc, const void *body, size_t size,
		      const char *name, uint64_t time)
{
	uint64_t trailer[] = { 0, time, 0, 0 };
	char padded[8] = {};
	struct perf_event_header header = {
		type, misc, sizeof(header) + size + (name ? sizeof(padded) : 0) + sizeof(trailer)
	};

	writer_add_bytes(&writer, &header, sizeof(header));
	writer_add_bytes(&writer, body, size);
	if (name)
		writer_add_bytes(&writer, strncpy(padded, name, 7), sizeof(padded));
	writer_add_bytes(&writer, trailer, sizeof(trailer));
}

static void add_sample(uint32_t pid, uintptr_t ip, uint64_t time, uint64_t weight)
{
	uint64_t body[] = { 1, ip, (uint64_t)pid << 32 | pid, time, 0, weight };
	struct perf_event_header header = {
		PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, sizeof(header) + sizeof(body)
	};

	writer_add_bytes(&writer, &header, sizeof(header));
	writer_add_bytes(&writer, body, sizeof(body));
}

static int nothing(void)
{
	return 0;
}

/* We fork a child, which execs. The rings deliver that out of order. */
static int write_recording(void **state)
{
	static char directory[] = "/tmp/pmuctl-test-XXXXXX";
	static char *command_line[] = { "record", NULL };
	struct perf_event_attr attr;
	struct description description = { &events, &attr, command_line };
	pid_t self = getpid(), child = self + 1;
	struct target target = { .processes = { &self, 1 } };
	struct task_body fork = { child, self, child, self };
	struct comm_body comm = { child, child };

	if (!mkdtemp(directory) || chdir(directory))
		return -1;
	*state = directory;
	event_list_add(&events, "cycles:u");
	attr = sampling_attr(&(struct sampling){}, &events, 0);
	writer_open(&writer, PATH, &description);
	writer_publish(&writer);
	existing_add_tasks(&writer.sink, &target);

	add_sample(self, (uintptr_t)add_sample + 1, 10, 500);
	add_sample(child, (uintptr_t)nothing, 30, 300);
	add_sample(child, 0x10, 50, 20);
	add_sample(child, (uintptr_t)nothing, 50, 0);
	writer_end_round(&writer);
	add_timed(PERF_RECORD_FORK, 0, &fork, sizeof(fork), NULL, 20);
	add_timed(PERF_RECORD_COMM, PERF_RECORD_MISC_COMM_EXEC, &comm, sizeof(comm), "next", 40);
	add_sample(self, (uintptr_t)add_sample, 60, 180);
	writer_close(&writer);
	return writer.error;
}

static int remove_recording(void **state)
{
	unlink("spoiled");
	return unlink(PATH) || rmdir(*state);
}

static void samples_are_named_as_of_their_time(void **state)
{
	char printed[512], wanted[512];
	FILE *file = fmemopen(printed, sizeof(printed), "w");
	struct profile profile;

	profile_load(&profile, PATH);
	shares_print_folded(file, profile.tables);
	fclose(file);
	snprintf(wanted, sizeof(wanted),
		 "test_analysis;add_sample 680\ntest_analysis;nothing 300\n"
		 "next;[unknown]+0x10 20\nnext;[unknown]+0x%zx 0\n", (size_t)nothing);
	assert_string_equal(printed, wanted);
	assert_string_equal(profile.tables->event, "cycles:u");
	assert_int_equal(profile.tables->nr_samples, 5);
	assert_true(profile.whole);
	profile_free(&profile);
}

/* In a child, which a sanitizer's finding would end with status 1. */
static int load_spoiled(const char *bytes, size_t size)
{
	FILE *file = fopen("spoiled", "w");
	int status;

	fwrite(bytes, 1, size, file);
	fclose(file);
	fflush(stdout);
	if (!fork()) {
		struct profile profile;

		dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
		profile_load(&profile, "spoiled");
		_exit(profile.whole ? WHOLE : PARTIAL);
	}
	wait(&status);
	assert_true(WIFEXITED(status));
	return WEXITSTATUS(status);
}

static size_t read_recording(char *bytes, size_t room)
{
	FILE *file = fopen(PATH, "r");
	size_t size = fread(bytes, 1, room, file);

	fclose(file);
	assert_in_range(size, 1, room - 1);
	return size;
}

static void a_cut_file_is_never_taken_for_whole(void **state)
{
	char bytes[8192];
	size_t size = read_recording(bytes, sizeof(bytes));

	for (size_t cut = 0; cut < size; cut += 13)
		assert_int_equal(load_spoiled(bytes, cut),
				 cut < writer.header.data.offset ? REFUSED : PARTIAL);
}

static void a_damaged_file_does_no_harm(void **state)
{
	unsigned int seed = SEED;

	for (int round = 0; round < 300; round++) {
		char bytes[8192];
		size_t size = read_recording(bytes, sizeof(bytes));
		int status;

		for (int i = 0; i < 4; i++)
			bytes[rand_r(&seed) % size] = (char)rand_r(&seed);
		status = load_spoiled(bytes, size);
		assert_true(status == WHOLE || status == PARTIAL || status == REFUSED);
	}
}

static void maps_replace_what_they_overlap(void **state)
{
	uint64_t offsets[NR_PAGES] = {};
	unsigned int seed = SEED;
	struct maps maps = {};

	for (uint64_t round = 1; round <= 1000; round++) {
		struct map map = { .start = rand_r(&seed) % (NR_PAGES - 8), .offset = 100 * round };

		map.end = map.start + rand_r(&seed) % 9;
		maps_insert(&maps, &map);
		for (uint64_t at = map.start; at < map.end; at++)
			offsets[at] = map.offset + at - map.start;
		for (uint64_t at = 0; at < NR_PAGES; at++) {
			const struct map *found = maps_find(&maps, at);

			assert_int_equal(found ? found->offset + at - found->start : 0,
					 offsets[at]);
		}
	}
	maps_clear(&maps);
}

static void an_address_between_symbols_has_none(void **state)
{
	struct symbols symbols = {};

	symbols_add(&symbols, 200, 10, BINDING_WEAK, "weak_alias");
	symbols_add(&symbols, 200, 10, BINDING_GLOBAL, "__second");
	symbols_add(&symbols, 200, 10, BINDING_GLOBAL, "second");
	symbols_add(&symbols, 100, 10, BINDING_LOCAL, "first");
	symbols_sort(&symbols);
	assert_null(symbols_find(&symbols, 99));
	assert_string_equal(symbols_find(&symbols, 109)->name, "first");
	assert_null(symbols_find(&symbols, 110));
	assert_string_equal(symbols_find(&symbols, 200)->name, "second");
	assert_null(symbols_find(&symbols, 210));
	symbols_free(&symbols);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(samples_are_named_as_of_their_time),
		cmocka_unit_test(a_cut_file_is_never_taken_for_whole),
		cmocka_unit_test(a_damaged_file_does_no_harm),
		cmocka_unit_test(maps_replace_what_they_overlap),
		cmocka_unit_test(an_address_between_symbols_has_none),
	};

	cmocka_set_test_filter(getenv("TEST_PATTERN"));
	return cmocka_run_group_tests(tests, write_recording, remove_recording);
}
