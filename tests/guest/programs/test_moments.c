// SPDX-License-Identifier: GPL-2.0-only
/* A sample holds nothing of another task, of another moment, or that its reader may not see. */
#include <linux/io_uring.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "stand.h"

#define PAGE		4096UL
#define MOST_ROUNDS	3000
#define POISON		0xa5a5a5a5a5a5a5a5
/* Where the static program "loop" ends, and far below where this one lies. */
#define LOOP_END	0x1000000

static const uint8_t first_cpu = 1;

static void set_lateness(uint64_t instructions)
{
#ifdef __x86_64__
	poke("lateness", instructions);
#endif
}

static int restore(void **state)
{
	set_lateness(0);
	return close_monitors(state);
}

static struct pmuctl_config for_cpu(struct pmuctl_config config)
{
	config.target = PMUCTL_TARGET_CPUS;
	config.cpus = (uintptr_t)&first_cpu;
	config.cpus_size = sizeof(first_cpu);
	return config;
}

/* Both processes have their frame at one address, and their own pid in it. */
static void yield_as_self(uint64_t turns)
{
	static struct frame frame __attribute__((aligned(16)));

	frame.return_address = getpid();
	stand_and_yield(&frame, &frame, turns);
}

static void yield_to_a_partner(uint64_t turns)
{
	pid_t partner = fork();

	if (!partner) {
		for (;;)
			yield_as_self(UINT64_MAX);
	}
	yield_as_self(turns);
	kill(partner, SIGKILL);
	waitpid(partner, NULL, 0);
}

/* Returns whether the sample was of a yield, and had its memory. */
static bool check_yield(const struct reader *reader, const struct sample *sample)
{
	if (!sample->user.nr || sample->user.at[0] != (uintptr_t)yield_return)
		return false;
	assert_int_equal(register_of(reader, sample, REG_EARLY),
			 register_of(reader, sample, REG_LATE));
	assert_in_range(sample->user.nr, 1, 2);
	if (sample->user.nr > 1)
		assert_int_equal(sample->user.at[1], sample->pid);
	if (sample->stack.nr)
		assert_int_equal(sample->stack.at[1], sample->pid);
	return sample->user.nr > 1 && sample->stack.nr;
}

static void sample_switches(struct pmuctl_config config)
{
	struct reader reader = start_reader(config, 0);
	struct sample sample;
	size_t nr = 0;

	for (int round = 0; round < MOST_ROUNDS && nr < 1500; round++) {
		yield_to_a_partner(1000);
		pmuctl_stop(reader.monitor);
		while (next_sample(&reader, &sample))
			nr += check_yield(&reader, &sample);
		pmuctl_start(reader.monitor);
	}
	assert_true(nr >= 1500);
	settle(&reader);
}

static void a_switch_mixes_up_no_tasks_of_a_cpu(void **state)
{
	sample_switches(for_cpu(with_stacks(&HARDWARE(CPU_CYCLES, .period = 20011), 16)));
}

static void a_switch_mixes_up_no_tasks_of_a_monitor(void **state)
{
	sample_switches(with_stacks(&HARDWARE(CPU_CYCLES, .period = 20011), 16));
}

static void poison_ring(const struct reader *reader)
{
	size_t size = reader->config.ring_pages * PAGE;
	char *ring = mmap(NULL, PAGE + 2 * size, PROT_WRITE, MAP_SHARED, pmuctl_fd(reader->monitor),
			  0);

	assert_ptr_not_equal(ring, MAP_FAILED);
	memset(ring + PAGE, (uint8_t)POISON, size);
	munmap(ring, PAGE + 2 * size);
}

static void sample_as_nobody(struct pmuctl_event event)
{
	struct reader reader = start_reader(with_stacks(&event, 16), NOBODY);
	const struct perf_event_header *record;
	struct sample sample;
	size_t nr = 0;

	pmuctl_stop(reader.monitor);
	for (int round = 0; round < MOST_ROUNDS && nr < 100; round++) {
		while (next_sample(&reader, &sample))
			;
		poison_ring(&reader);
		pmuctl_start(reader.monitor);
		yield_as_self(3000);
		pmuctl_stop(reader.monitor);

		while ((record = next_record(&reader))) {
			const uint64_t *words = (const void *)record;

			if (!parse_sample(&reader, record, &sample))
				continue;
			assert_int_equal(record->misc, PERF_RECORD_MISC_USER);
			assert_false(is_kernel_address(sample.ip));
			nr++;
			/* Elsewhere, our own registers may hold anything. */
			if (!check_yield(&reader, &sample) && sample.user.nr)
				continue;
			for (size_t i = 0; i < record->size / 8; i++)
				assert_true(words[i] != POISON && !is_kernel_address(words[i]));
		}
	}
	assert_true(nr >= 100);
	settle(&reader);
}

static void the_unprivileged_get_no_kernel_address_or_stale_byte(void **state)
{
	const uint64_t skids[] = { 0, 8, 20, 500 };

	for (size_t i = 0; i < ARRAY_SIZE(skids); i++) {
		set_lateness(skids[i]);
		sample_as_nobody(HARDWARE(CPU_CYCLES, .period = 101,
					  .flags = PMUCTL_EVENT_NO_KERNEL));
	}
}

static sigjmp_buf landing;

static void land(int number)
{
	siglongjmp(landing, 1);
}

/* The reader's own checks find a marker where an address should be. */
static void a_jump_cannot_fake_a_marker(void **state)
{
	struct reader reader = start_reader(with_stacks(&HARDWARE(CPU_CYCLES, .period = 20011), 8),
					    0);
	struct sigaction action = { .sa_handler = land }, before;
	static size_t nr_without_user;
	struct sample sample;
	static int round;

	sigaction(SIGSEGV, &action, &before);
	for (round = 0; round < 100 * MOST_ROUNDS && nr_without_user < 50; round++) {
		if (!sigsetjmp(landing, 1))
			((void (*)(void))0xffffffffffffff80)(); /* PERF_CONTEXT_KERNEL */
		if (round % 100)
			continue;
		pmuctl_stop(reader.monitor);
		while (next_sample(&reader, &sample))
			nr_without_user += !sample.user.nr;
		pmuctl_start(reader.monitor);
	}
	sigaction(SIGSEGV, &before, NULL);
	assert_true(nr_without_user >= 50);
}

/* How many samples of the child have anything of user mode after its exec. */
static size_t count_after_exec(struct reader *reader, pid_t child)
{
	const struct perf_event_header *record;
	bool has_begun = false;
	struct sample sample;
	size_t nr = 0;

	pmuctl_stop(reader->monitor);
	while ((record = next_record(reader))) {
		has_begun |= record->type == PERF_RECORD_COMM;
		if (!parse_sample(reader, record, &sample) || sample.pid != (uint32_t)child ||
		    !has_begun || !(sample.user.nr || sample.abi || sample.stack.nr))
			continue;
		assert_in_range(register_of(reader, &sample, REG_IP), 1, LOOP_END);
		assert_int_equal(sample.user.nr, 1);
		nr++;
	}
	assert_true(has_begun);
	pmuctl_start(reader->monitor);
	return nr;
}

static struct reader read_execs(const struct pmuctl_event *event, uid_t opener)
{
	struct pmuctl_config config = with_stacks(event, 16);

	config.flags = PMUCTL_CONFIG_SIDEBAND;
	config.ring_pages = 1024;
	return start_reader(config, opener);
}

static void an_exec_leaves_nothing_of_the_old_program(void **state)
{
	struct reader reader = read_execs(&HARDWARE(CPU_CYCLES, .period = 50021), 0);
	size_t nr = 0;

	for (int round = 0; round < 5; round++)
		nr += count_after_exec(&reader, run_as(0, "loop", "200000"));
	assert_true(nr > 0);
	settle(&reader);
}

static void a_program_that_gains_privilege_shows_nothing(void **state)
{
	struct pmuctl_event event = HARDWARE(CPU_CYCLES, .period = 200003,
					     .flags = PMUCTL_EVENT_NO_KERNEL);
	struct reader reader;

	/* NOLINTNEXTLINE(cert-env33-c) */
	assert_int_equal(system("cd /tmp; cp $(command -v loop) open; cp open set; chmod 4755 set"),
			 0);
	reader = read_execs(&event, NOBODY);
	assert_true(count_after_exec(&reader, run_as(NOBODY, "/tmp/open", "1000000")) > 0);
	assert_int_equal(count_after_exec(&reader, run_as(NOBODY, "/tmp/set", "1000000")), 0);
	unlink("/tmp/open");
	unlink("/tmp/set");
}

/* Its thread polls for 100 ms after each wake-up. */
static int open_polling_ring(void)
{
	struct io_uring_params params = { .flags = IORING_SETUP_SQPOLL, .sq_thread_idle = 100 };
	int ring = (int)syscall(SYS_io_uring_setup, 1, &params);

	assert_return_code(ring, errno);
	return ring;
}

static void threads_of_the_kernel_have_no_user_mode(void **state)
{
	struct pmuctl_event event = SOFTWARE(CPU_CLOCK, .period = 1000003);
	struct reader reader = start_reader(for_cpu(with_stacks(&event, 64)), 0);
	size_t nr_idle = 0, nr_worker = 0;
	int ring = open_polling_ring();
	struct sample sample;

	for (int round = 0; round < 20 && !(nr_idle && nr_worker); round++) {
		syscall(SYS_io_uring_enter, ring, 0, 0, IORING_ENTER_SQ_WAKEUP, NULL, 0);
		usleep(200000);
		while (next_sample(&reader, &sample)) {
			if (sample.pid && (sample.pid != (uint32_t)getpid() ||
					   sample.tid == sample.pid))
				continue;
			assert_false(sample.user.nr || sample.abi || sample.stack.nr);
			nr_idle += !sample.pid && sample.kernel.nr > 2;
			nr_worker += sample.pid && sample.kernel.nr > 1;
		}
	}
	close(ring);
	assert_true(nr_idle && nr_worker);
}

/* All that can be asked for, as often as it can. */
static void a_storm_of_stacks_is_throttled_and_adds_up(void **state)
{
	struct pmuctl_config config = for_cpu(with_stacks(&HARDWARE(CPU_CYCLES, .period = 50),
							  65528));
	struct frame frames[4200];
	struct pmuctl_ledger ledger;
	struct reader reader;
	struct sample sample;

	for (size_t i = 0; i < ARRAY_SIZE(frames); i++)
		frames[i] = (struct frame){ &frames[i + 1], PAGE + i };
	config.chain_depth = 1024;
	config.ring_pages = 4096;
	reader = start_reader(config, 0);
	for (int round = 0; round < 3; round++) {
		stand(frames, frames, 100000);
		yield_to_a_partner(100);
		run_as(0, "loop", "1000");
		pmuctl_stop(reader.monitor);
		while (next_sample(&reader, &sample))
			;
		pmuctl_start(reader.monitor);
	}
	ledger = settle(&reader);
	assert_true(ledger.nr_written > 0);
	assert_true(ledger.throttled > 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(a_switch_mixes_up_no_tasks_of_a_cpu),
		TEST(a_switch_mixes_up_no_tasks_of_a_monitor),
		cmocka_unit_test_teardown(the_unprivileged_get_no_kernel_address_or_stale_byte,
					  restore),
		TEST(a_jump_cannot_fake_a_marker),
		TEST(an_exec_leaves_nothing_of_the_old_program),
		TEST(a_program_that_gains_privilege_shows_nothing),
		TEST(threads_of_the_kernel_have_no_user_mode),
		TEST(a_storm_of_stacks_is_throttled_and_adds_up),
	};

	return RUN_TESTS(tests);
}
