// SPDX-License-Identifier: GPL-2.0-only
/* The records that name code and tasks, against what /proc and the loader say. */
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "machine.h"
#include "records.h"

#define PAGE		4096UL
#define RARELY		1000000000000
#define MODULE		"[pmuctl_example]"

struct map {
	struct perf_event_header header;
	uint32_t pid, tid;
	uint64_t start, length, offset;
	uint32_t major, minor;
	uint64_t inode, generation;
	uint32_t protection, flags;
	char name[];
};

struct comm {
	struct perf_event_header header;
	uint32_t pid, tid;
	char name[];
};

static struct reader listen_with(const struct pmuctl_event *events, uint32_t nr, uid_t opener)
{
	struct pmuctl_config config = sampling(events, nr, 0);

	config.flags = PMUCTL_CONFIG_SIDEBAND;
	return start_reader(config, opener);
}

static struct reader listen(void)
{
	return listen_with(&SOFTWARE(TASK_CLOCK), 1, 0);
}

static const void *next_of(struct reader *reader, uint32_t type)
{
	const struct perf_event_header *record;

	while ((record = next_record(reader)) && record->type != type)
		;
	return record;
}

static const struct map *find_map(struct reader *reader, const char *name)
{
	const struct map *map;

	while ((map = next_of(reader, PERF_RECORD_MMAP2)) && !strstr(map->name, name))
		;
	return map;
}

static const struct map *expect_map(struct reader *reader, const char *name, pid_t pid)
{
	const struct map *map = find_map(reader, name);

	assert_non_null(map);
	assert_int_equal(map->pid, (uint32_t)pid);
	assert_true(map->protection & PROT_EXEC);
	return map;
}

static void expect_comm(struct reader *reader, const char *name, pid_t pid, pid_t tid, int misc)
{
	const struct comm *comm = next_of(reader, PERF_RECORD_COMM);

	assert_non_null(comm);
	assert_string_equal(comm->name, name);
	assert_int_equal(comm->pid, pid);
	assert_int_equal(comm->tid, tid);
	assert_int_equal(comm->header.misc, misc);
}

static void dlopen_tells_of_the_code(void **state)
{
	struct reader reader = listen();
	void *library = dlopen("libm.so.6", RTLD_NOW);
	const char *function = dlsym(library, "erf");
	const struct map *map = expect_map(&reader, "/libm.so.6", getpid());
	int file = open(map->name, O_RDONLY);
	struct stat status;
	char code[32];

	assert_in_range((uintptr_t)function, map->start, map->start + map->length - 1);
	assert_return_code(fstat(file, &status), errno);
	assert_int_equal(map->inode, status.st_ino);
	assert_int_equal(pread(file, code, sizeof(code),
			       (off_t)((uintptr_t)function - map->start + map->offset)),
			 sizeof(code));
	assert_memory_equal(code, function, sizeof(code));
	close(file);
	dlclose(library);
}

static void mprotect_tells_of_what_becomes_code(void **state)
{
	struct reader reader = listen();
	int file = open("/proc/self/exe", O_RDONLY);
	char *memory = mmap(NULL, 3 * PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	char *mapped = mmap(NULL, 3 * PAGE, PROT_READ, MAP_PRIVATE, file, PAGE);
	const struct map *map;

	assert_null(next_of(&reader, PERF_RECORD_MMAP2));
	mprotect(memory + PAGE, PAGE, PROT_READ | PROT_EXEC);
	map = expect_map(&reader, "//anon", getpid());
	assert_int_equal(map->start, (uintptr_t)memory + PAGE);
	assert_int_equal(map->length, PAGE);

	mprotect(mapped + PAGE, PAGE, PROT_READ | PROT_EXEC);
	map = expect_map(&reader, "/test_sideband", getpid());
	assert_int_equal(map->start, (uintptr_t)mapped + PAGE);
	assert_int_equal(map->offset, 2 * PAGE);
	munmap(memory, 3 * PAGE);
	munmap(mapped, 3 * PAGE);
	close(file);
}

static void an_exec_tells_the_name_and_then_the_code(void **state)
{
	struct reader reader = listen();
	pid_t child = run_as(0, "loop", "1");

	expect_comm(&reader, "loop", child, child, PERF_RECORD_MISC_COMM_EXEC);
	assert_int_equal(expect_map(&reader, "/loop", child)->start >> 20, 4);
	assert_string_equal(expect_map(&reader, "vdso", child)->name, "[vdso]");
}

static void a_32_bit_program_has_a_vdso_of_the_same_name(void **state)
{
	struct reader reader = listen();
	pid_t child = fork();
	const struct map *map;

	/* It stops at the end of the exec. */
	if (!child) {
		ptrace(PTRACE_TRACEME, 0, NULL, NULL);
		execlp("tree32", "tree32", NULL);
		_exit(127);
	}
	assert_int_equal(waitpid(child, NULL, 0), child);
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
	map = expect_map(&reader, "vdso", child);
	assert_string_equal(map->name, "[vdso]");
	assert_true(map->start < UINT32_MAX);
}

static void *exec_loop(void *unused)
{
	execlp("loop", "loop", "1", NULL);
	_exit(127);
}

static void a_thread_that_execs_takes_the_pid(void **state)
{
	struct reader reader = listen();
	pid_t child = fork();
	pthread_t thread;

	if (!child) {
		pthread_create(&thread, NULL, exec_loop, NULL);
		pause();
	}
	assert_int_equal(waitpid(child, NULL, 0), child);
	expect_comm(&reader, "loop", child, child, PERF_RECORD_MISC_COMM_EXEC);
	assert_int_equal(expect_map(&reader, "/loop", child)->tid, child);
}

static pthread_barrier_t barrier;

static void *be_renamed(void *tid)
{
	*(pid_t *)tid = gettid();
	prctl(PR_SET_NAME, "by itself");
	pthread_barrier_wait(&barrier);
	pthread_barrier_wait(&barrier);
	write_file("/proc/self/comm", "\033leader\xff");
	return NULL;
}

static void a_rename_is_told_whoever_does_it(void **state)
{
	struct reader reader = listen();
	pthread_t thread;
	char path[64];
	pid_t tid;

	pthread_barrier_init(&barrier, NULL, 2);
	assert_int_equal(pthread_create(&thread, NULL, be_renamed, &tid), 0);
	pthread_barrier_wait(&barrier);
	snprintf(path, sizeof(path), "/proc/self/task/%d/comm", tid);
	write_file(path, "by another, at too great a length");
	pthread_barrier_wait(&barrier);
	pthread_join(thread, NULL);

	expect_comm(&reader, "by itself", getpid(), tid, 0);
	expect_comm(&reader, "by another, at ", getpid(), tid, 0);
	expect_comm(&reader, "\033leader\xff", getpid(), getpid(), 0);
}

static uint64_t number_in(const char *path)
{
	FILE *file = fopen(path, "r");
	char text[32];

	assert_non_null(file);
	assert_non_null(fgets(text, sizeof(text), file));
	fclose(file);
	return strtoull(text, NULL, 0);
}

static void a_module_is_told_to_those_who_sample_the_kernel(void **state)
{
	const struct pmuctl_event user[] = {
		SOFTWARE(CPU_CLOCK, .period = RARELY, .flags = PMUCTL_EVENT_NO_KERNEL),
		/* No machine has this one, so nobody's right to its kernel mode is checked. */
		{ PMUCTL_TYPE_CACHE, 0, 0x205, .period = RARELY, PMUCTL_EVENT_OPTIONAL },
	};
	struct reader kernel = listen_with(&SOFTWARE(CPU_CLOCK, .period = RARELY), 1, 0);
	struct reader others[] = {
		listen_with(user, 2, NOBODY), listen_with(user, 1, 0), listen(),
	};
	const struct map *map;

	load_example("cpu");
	map = expect_map(&kernel, MODULE, -1);
	assert_string_equal(map->name, MODULE);
	assert_int_equal(map->header.misc, PERF_RECORD_MISC_KERNEL);
	assert_int_equal(map->start, number_in("/sys/module/pmuctl_example/sections/.text") &
				     ~(PAGE - 1));
	assert_in_range(map->length, 1, number_in("/sys/module/pmuctl_example/coresize") - PAGE);
	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		assert_null(find_map(&others[i], MODULE));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(dlopen_tells_of_the_code),
		TEST(mprotect_tells_of_what_becomes_code),
		TEST(an_exec_tells_the_name_and_then_the_code),
		TEST(a_32_bit_program_has_a_vdso_of_the_same_name),
		TEST(a_thread_that_execs_takes_the_pid),
		TEST(a_rename_is_told_whoever_does_it),
		MACHINE_TEST(a_module_is_told_to_those_who_sample_the_kernel),
	};

	return RUN_TESTS(tests);
}
