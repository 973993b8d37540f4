// SPDX-License-Identifier: GPL-2.0-only
/* Direct reads on one CPU, and who may make them. On arm64 it needs icount. */
#include <fcntl.h>
#include <linux/seccomp.h>
#include <linux/userfaultfd.h>
#include <poll.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>

#include "direct.h"
#include "self.h"

#define OPT_IN		"/sys/module/pmuctl/parameters/direct_reads"
#define NOBODY		65534
#define TURNS		100000ULL
#define FAULTED		42
/* None of the machines has it. */
#define NODE_PREFETCHES	(PERF_COUNT_HW_CACHE_NODE | PERF_COUNT_HW_CACHE_OP_PREFETCH << 8)

static const struct pmuctl_event instructions = USER_INSTRUCTIONS;

static uint64_t count_of(struct pmuctl_monitor *monitor)
{
	uint64_t count;

	assert_int_equal(pmuctl_read_counts(monitor, &count, 1), PMUCTL_STATE_EXACT);
	return count;
}

/* The least of three, as a read that is interrupted may be repeated. */
static __attribute__((noinline)) uint64_t count_turns(struct pmuctl_monitor *monitor,
						      uint64_t turns)
{
	uint64_t least = UINT64_MAX;

	for (int i = 0; i < 3; i++) {
		uint64_t before, after;

		pmuctl_read_counts(monitor, &before, 1);
		spin(turns);
		pmuctl_read_counts(monitor, &after, 1);
		least = after - before < least ? after - before : least;
	}
	return least;
}

static void expect_exact_counts(struct pmuctl_monitor *monitor)
{
	assert_int_equal(count_turns(monitor, 1 + TURNS) - count_turns(monitor, 1), TURNS * TURN);
}

static void a_longer_loop_counts_exactly_that_much_more(void **state)
{
	struct pmuctl_monitor *monitor = count_self(config_for(&instructions, 1));

	expect_exact_counts(monitor);
	printf("# a direct read adds %lu instructions\n", count_turns(monitor, 1) - TURN);
}

static void a_stopped_count_is_that_of_the_ioctl(void **state)
{
	const struct pmuctl_event events[] = {
		instructions,
		{ PMUCTL_TYPE_CACHE, .config = NODE_PREFETCHES, .flags = PMUCTL_EVENT_OPTIONAL },
		HARDWARE(CPU_CYCLES),
	};
	struct pmuctl_monitor *monitor = count_self(config_for(events, 3));
	struct pmuctl_value running[3], values[3];
	uint64_t counts[3];

	spin(TURNS);
	assert_int_equal(pmuctl_read_counts(monitor, counts, 3), PMUCTL_STATE_UNSUPPORTED);
	assert_int_equal(pmuctl_read_self(monitor, running, 3, sizeof(*running)), 1);
	pmuctl_stop(monitor);
	assert_int_equal(pmuctl_read_self(monitor, values, 3, sizeof(*values)), 1);
	for (uint32_t i = 0; i < 3; i++) {
		struct pmuctl_value wanted = value_of(monitor, i);

		assert_int_equal(values[i].count, wanted.count);
		assert_int_equal(values[i].state, wanted.state);
		assert_int_equal(running[i].state, wanted.state);
		assert_int_equal(values[i].time_running, wanted.time_running);
	}
	assert_int_equal(values[1].state, PMUCTL_STATE_UNSUPPORTED);
	assert_near(running[0].time_running, values[0].time_running, 100000);
	assert_int_equal(pmuctl_read_self(monitor, values, 2, sizeof(*values)), -ENOSPC);
}

static int status_of(pid_t child)
{
	int status;

	assert_int_equal(waitpid(child, &status, 0), child);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static void a_read_makes_no_system_call(void **state)
{
	pid_t child = fork();

	if (!child) {
		struct pmuctl_monitor *monitor = count_self(config_for(&instructions, 1));

		if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT))
			_exit(2);
		syscall(SYS_exit, count_turns(monitor, TURNS) < TURNS * TURN);
	}
	assert_int_equal(status_of(child), 0);
}

/* A counter that samples wraps at the end of each period, and is then reloaded. */
static void counts_are_right_across_wraps(void **state)
{
	struct pmuctl_event event = instructions;
	struct pmuctl_config config = config_for(&event, 1);
	struct pmuctl_monitor *monitor;
	uint64_t last = 0;

	event.period = 100003;
	config.ring_pages = 1;
	monitor = count_self(config);
	for (int i = 0; i < 100000; i++) {
		uint64_t count = count_of(monitor);

		assert_in_range(count, last + 1, last + 10000);
		last = count;
	}
	assert_true(last > 50 * event.period);
	assert_near(count_turns(monitor, TURNS), TURNS * TURN + 100, 100);
}

static void *read_from_elsewhere(void *monitor)
{
	static uint64_t count;

	return pmuctl_read_counts(monitor, &count, 1) == PMUCTL_STATE_EXACT ? &count : NULL;
}

static void other_threads_and_children_get_the_count_by_ioctl(void **state)
{
	struct pmuctl_monitor *monitor = count_self(config_for(&instructions, 1));
	pthread_t thread;
	void *count;
	pid_t child;

	spin(TURNS);
	assert_int_equal(pthread_create(&thread, NULL, read_from_elsewhere, monitor), 0);
	pthread_join(thread, &count);
	assert_non_null(count);
	assert_in_range(*(uint64_t *)count, TURNS * TURN, count_of(monitor));

	child = fork();
	if (!child) {
		count = read_from_elsewhere(monitor);
		pmuctl_close(monitor);
		_exit(!count || *(uint64_t *)count < TURNS * TURN);
	}
	assert_int_equal(status_of(child), 0);
}

static void exit_as_faulted(int number)
{
	_exit(FAULTED);
}

static _Noreturn void try_a_counter(void)
{
	signal(SIGSEGV, exit_as_faulted);
	signal(SIGILL, exit_as_faulted);
	read_counter(0);
	_exit(0);
}

static void no_other_process_can_read(void **state)
{
	pid_t older = fork(), child;

	if (!older) {
		raise(SIGSTOP);
		try_a_counter();
	}
	waitpid(older, NULL, WUNTRACED);
	count_self(config_for(&instructions, 1));
	read_counter(0);

	child = fork();
	if (!child)
		try_a_counter();
	assert_int_equal(status_of(child), FAULTED);
	kill(older, SIGCONT);
	assert_int_equal(status_of(older), FAULTED);
}

static int status_after(void (*deed)(struct pmuctl_monitor *monitor))
{
	pid_t child = fork();

	if (!child) {
		deed(count_self(config_for(&instructions, 1)));
		try_a_counter();
	}
	return status_of(child);
}

static void stop(struct pmuctl_monitor *monitor)
{
	pmuctl_stop(monitor);
	usleep(1000);
}

static void close_a_second(struct pmuctl_monitor *monitor)
{
	close_monitor(count_self(config_for(&instructions, 1)));
}

static void exec_with_it_open(struct pmuctl_monitor *monitor)
{
	if (dup(pmuctl_fd(monitor)) >= 0)
		execl("/proc/self/exe", "test_direct", "try", NULL);
	_exit(1);
}

static void access_ends_with_the_monitor_or_the_program(void **state)
{
	/* Keeps the PMU claimed, so that its release is not what ends the access. */
	watch_self(config_for(&instructions, 1), 0);
	assert_int_equal(status_after(stop), 0);
	assert_int_equal(status_after(close_a_second), 0);
	assert_int_equal(status_after(close_monitor), FAULTED);
	assert_int_equal(status_after(exec_with_it_open), FAULTED);
}

/* It outlives the thread's own descriptor, and so is the one to end the monitor. */
static void let_a_child_close_it(struct pmuctl_monitor *monitor)
{
	pid_t child = fork_spinner(1);

	close_monitor(monitor);
	read_counter(0);
	release_and_reap(child);
}

static void access_ends_when_another_process_closes_it(void **state)
{
	watch_self(config_for(&instructions, 1), 0);
	assert_int_equal(status_after(let_a_child_close_it), FAULTED);
}

static void a_spawned_program_cannot_read(void **state)
{
	char *arguments[] = { "test_direct", "try", NULL };
	pid_t child;

	count_self(config_for(&instructions, 1));
	/* The C library does this by vfork. */
	assert_int_equal(posix_spawn(&child, "/proc/self/exe", NULL, NULL, arguments, NULL), 0);
	assert_int_equal(status_of(child), FAULTED);
	read_counter(0);
}

static struct pmuctl_monitor *configure_as_nobody(void)
{
	struct pmuctl_config config = config_for(&instructions, 1);
	struct pmuctl_monitor *monitor;

	assert_return_code(seteuid(NOBODY), errno);
	monitor = configure(&config);
	assert_return_code(seteuid(0), errno);
	return monitor;
}

static void the_unprivileged_need_the_administrators_leave(void **state)
{
	struct pmuctl_monitor *permitted;
	pid_t child = fork();

	if (!child) {
		attach_self(configure_as_nobody(), PMUCTL_REASON_DIRECT_DENIED);
		try_a_counter();
	}
	assert_int_equal(status_of(child), FAULTED);
	expect_exact_counts(attach_self(configure_as_nobody(), PMUCTL_REASON_DIRECT_DENIED));

	write_file(OPT_IN, "1");
	permitted = configure_as_nobody();
	write_file(OPT_IN, "0");
	expect_exact_counts(attach_self(permitted, PMUCTL_REASON_NONE));
}

static void software_events_and_chosen_cpus_fall_back(void **state)
{
	const struct pmuctl_event events[] = { instructions, SOFTWARE(PAGE_FAULTS) };
	struct pmuctl_config config = config_for(events, 2);
	struct pmuctl_monitor *monitor;
	uint64_t counts[2];
	uint8_t cpus = 1;

	monitor = attach_self(configure(&config), PMUCTL_REASON_NOT_DIRECT);
	spin(TURNS);
	assert_int_equal(pmuctl_read_counts(monitor, counts, 1), -ENOSPC);
	assert_int_equal(pmuctl_read_counts(monitor, counts, 2), PMUCTL_STATE_EXACT);
	assert_near(counts[0], TURNS * TURN + 500, 500);
	assert_int_equal(pmuctl_reset(monitor), -EBUSY);

	config.nr_events = 1;
	config.cpus = (uintptr_t)&cpus;
	config.cpus_size = sizeof(cpus);
	expect_exact_counts(attach_self(configure(&config), PMUCTL_REASON_NOT_DIRECT));
}

static void it_follows_one_thread_and_its_page_is_read_only(void **state)
{
	struct pmuctl_config config = config_for(&instructions, 1);
	struct pmuctl_direct_request request = { sizeof(request) };
	struct pmuctl_monitor *monitor = configure(&config);
	struct pmuctl_refusal refusal;
	int fd = pmuctl_fd(monitor);
	pid_t parent = getppid();
	void *page;

	assert_int_equal(pmuctl_attach_self(watch_self(config, 0), &refusal), -EBUSY);
	assert_int_equal(refusal.reason, PMUCTL_REASON_ONE_THREAD);

	assert_return_code(ioctl(fd, PMUCTL_IOC_DIRECT, &request), errno);
	assert_int_equal(pmuctl_attach_tasks(monitor, &parent, 1, 0, &refusal), -EBUSY);
	assert_int_equal(refusal.reason, PMUCTL_REASON_ONE_THREAD);
	assert_int_equal(pmuctl_reset(monitor), -EBUSY);

	assert_ptr_equal(mmap(NULL, request.length, PROT_READ | PROT_WRITE, MAP_SHARED, fd,
			      (off_t)request.offset), MAP_FAILED);
	page = mmap(NULL, request.length, PROT_READ, MAP_SHARED, fd, (off_t)request.offset);
	assert_ptr_not_equal(page, MAP_FAILED);
	assert_int_equal(mprotect(page, request.length, PROT_READ | PROT_WRITE), -1);
	munmap(page, request.length);
}

#ifdef __x86_64__
static void use_perf(void)
{
	struct perf_event_attr attr = { PERF_TYPE_HARDWARE, sizeof(attr), instructions.config };
	int event = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);

	assert_return_code(event, errno);
	close(event);
}

/* perf zeroes the counters that it has used before it lets anyone read them. */
static void a_grant_spoils_no_count_after_perf(void **state)
{
	struct pmuctl_event events[16] = {};
	struct pmuctl_config config = config_for(events, room());
	struct pmuctl_monitor *earlier;

	for (uint32_t i = 0; i < room(); i++)
		events[i] = HARDWARE(INSTRUCTIONS,
				     .flags = PMUCTL_EVENT_NO_KERNEL | PMUCTL_EVENT_PINNED);
	config.target = PMUCTL_TARGET_CPUS;
	use_perf();
	earlier = configure(&config);
	assert_int_equal(pmuctl_start(earlier), 0);
	spin(TURNS);
	count_self(config_for(&instructions, 1));
	usleep(1000);
	for (uint32_t i = 0; i < room(); i++) {
		assert_int_equal(value_of(earlier, i).state, PMUCTL_STATE_EXACT);
		assert_near(value_of(earlier, i).count, TURNS * TURN + 10000, 10000);
	}
}

/* A fork stalls, once it has copied the address space, until this descriptor is read. */
static int stall_forks(void)
{
	int file = (int)syscall(SYS_userfaultfd, O_NONBLOCK);
	struct uffdio_api api = { UFFD_API, UFFD_FEATURE_EVENT_FORK };
	size_t size = getpagesize();
	void *page = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct uffdio_register range = { { (uintptr_t)page, size }, UFFDIO_REGISTER_MODE_MISSING };

	assert_return_code(ioctl(file, UFFDIO_API, &api), errno);
	assert_return_code(ioctl(file, UFFDIO_REGISTER, &range), errno);
	return file;
}

/* The C library would hold its locks meanwhile, and a copy of the files the monitor. */
static void *fork_and_try(void *child)
{
	*(pid_t *)child = (pid_t)syscall(SYS_clone, CLONE_FILES | SIGCHLD, 0, 0, 0, 0);
	if (!*(pid_t *)child)
		try_a_counter();
	return NULL;
}

static void *close_it(void *monitor)
{
	close_monitor(monitor);
	return NULL;
}

static void a_fork_that_straddles_the_close_gets_nothing_and_delays_nobody(void **state)
{
	struct pmuctl_monitor *monitor;
	struct pollfd stall = { .events = POLLIN };
	pthread_t forker, closer;
	pid_t bystander = fork(), child;
	struct uffd_msg message;
	time_t start;

	if (!bystander) {
		raise(SIGSTOP);
		count_self(config_for(&instructions, 1));
		_exit(0);
	}
	waitpid(bystander, NULL, WUNTRACED);
	watch_self(config_for(&instructions, 1), 0);
	monitor = count_self(config_for(&instructions, 1));
	stall.fd = stall_forks();
	assert_int_equal(pthread_create(&forker, NULL, fork_and_try, &child), 0);
	assert_int_equal(poll(&stall, 1, -1), 1);
	assert_int_equal(pthread_create(&closer, NULL, close_it, monitor), 0);
	usleep(100000);

	start = time(NULL);
	release_and_reap(bystander);
	assert_in_range(time(NULL) - start, 0, 2);

	assert_int_equal(read(stall.fd, &message, sizeof(message)), sizeof(message));
	pthread_join(forker, NULL);
	pthread_join(closer, NULL);
	close((int)message.arg.fork.ufd);
	close(stall.fd);
	assert_int_equal(status_of(child), FAULTED);
}
#endif

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = {
		TEST(a_longer_loop_counts_exactly_that_much_more),
		TEST(a_stopped_count_is_that_of_the_ioctl),
		TEST(a_read_makes_no_system_call),
		TEST(counts_are_right_across_wraps),
		TEST(other_threads_and_children_get_the_count_by_ioctl),
		TEST(no_other_process_can_read),
		TEST(access_ends_with_the_monitor_or_the_program),
		TEST(access_ends_when_another_process_closes_it),
		TEST(a_spawned_program_cannot_read),
		TEST(the_unprivileged_need_the_administrators_leave),
		TEST(software_events_and_chosen_cpus_fall_back),
		TEST(it_follows_one_thread_and_its_page_is_read_only),
#ifdef __x86_64__
		TEST(a_grant_spoils_no_count_after_perf),
		TEST(a_fork_that_straddles_the_close_gets_nothing_and_delays_nobody),
#endif
	};

	if (argc > 1)
		try_a_counter();
	return RUN_TESTS(tests);
}
