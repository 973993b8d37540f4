// SPDX-License-Identifier: GPL-2.0-only
/*
 * The longest time with interrupts off, as the gap between two ticks of perf's
 * timer. One CPU, with icount: a nanosecond is an instruction.
 */
#include <linux/futex.h>
#include <sched.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "support.h"

#define PAGE		4096UL
#define RING_PAGES	2048UL
#define TICK_NS		20000
#define FEW		30
#define MANY		4000
/* The dynamic linker saves every register there when it binds a function. */
#define STACK_SIZE	16384
#define THREAD_FLAGS	(CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD)

struct tick {
	struct perf_event_header header;
	uint64_t time;
};

static struct pmuctl_value rows[2 * (MANY + 1)];
static char stacks[MANY][STACK_SIZE] __attribute__((aligned(16)));
static int rounds[MANY], nr_threads, nr_asleep;

static uint64_t longest_gap(void (*act)(void))
{
	struct perf_event_attr attr = {
		PERF_TYPE_SOFTWARE, sizeof(attr), PERF_COUNT_SW_CPU_CLOCK, .sample_period = TICK_NS,
		.sample_type = PERF_SAMPLE_TIME, .disabled = 1,
	};
	int timer = (int)syscall(SYS_perf_event_open, &attr, -1, 0, -1, 0);
	struct perf_event_mmap_page *page = mmap(NULL, (1 + RING_PAGES) * PAGE,
						 PROT_READ | PROT_WRITE, MAP_SHARED, timer, 0);
	const struct tick *ticks = (const void *)((char *)page + PAGE);
	uint64_t longest = 0;

	assert_ptr_not_equal(page, MAP_FAILED);
	ioctl(timer, PERF_EVENT_IOC_ENABLE, 0);
	spin(1000);
	act();
	spin(1000);
	ioctl(timer, PERF_EVENT_IOC_DISABLE, 0);

	assert_in_range(page->data_head, 2 * sizeof(*ticks), RING_PAGES * PAGE / 2);
	for (size_t i = 1; i < page->data_head / sizeof(*ticks); i++) {
		assert_int_equal(ticks[i].header.type, PERF_RECORD_SAMPLE);
		if (ticks[i].time - ticks[i - 1].time > longest)
			longest = ticks[i].time - ticks[i - 1].time;
	}
	munmap(page, (1 + RING_PAGES) * PAGE);
	close(timer);
	return longest;
}

/* Each has a futex of its own: the kernel wakes those of one in a single stretch. */
static int doze(void *round)
{
	for (int seen = 0;; seen++) {
		__atomic_fetch_add(&nr_asleep, 1, __ATOMIC_SEQ_CST);
		/* A wake can be for the round that this thread has just seen by itself. */
		while (__atomic_load_n((int *)round, __ATOMIC_SEQ_CST) == seen)
			syscall(SYS_futex, round, FUTEX_WAIT_PRIVATE, seen, NULL);
	}
	return 0;
}

static void await_sleep(void)
{
	while (__atomic_load_n(&nr_asleep, __ATOMIC_SEQ_CST) < nr_threads)
		sched_yield();
}

static void have_threads(int nr)
{
	for (; nr_threads < nr; nr_threads++) {
		assert_return_code(clone(doze, stacks[nr_threads] + STACK_SIZE, THREAD_FLAGS,
					 &rounds[nr_threads]), errno);
	}
	await_sleep();
}

static void run_each_thread(void)
{
	for (int i = 0; i < nr_threads; i++) {
		__atomic_fetch_sub(&nr_asleep, 1, __ATOMIC_SEQ_CST);
		__atomic_fetch_add(&rounds[i], 1, __ATOMIC_SEQ_CST);
		syscall(SYS_futex, &rounds[i], FUTEX_WAKE_PRIVATE, 1);
		await_sleep();
	}
}

static void measure_all_threads(void)
{
	const struct pmuctl_event events[] = { USER_INSTRUCTIONS, SOFTWARE(TASK_CLOCK) };
	struct pmuctl_config config = config_for(events, ARRAY_SIZE(events));
	struct pmuctl_monitor *monitor;

	config.flags = PMUCTL_CONFIG_BY_TASK;
	config.interval_ns = 1000000;
	config.ring_pages = 16;
	monitor = watch_self(config, PMUCTL_TASK_PROCESS);
	assert_int_equal(pmuctl_reset(monitor), 0);
	run_each_thread();
	assert_int_equal(pmuctl_read_values(monitor, PMUCTL_ROWS_BY_TASK, rows, ARRAY_SIZE(rows),
					    sizeof(*rows)), nr_threads + 1);
	assert_int_equal(rows[2L * nr_threads].state, PMUCTL_STATE_EXACT);
	assert_int_equal(pmuctl_stop(monitor), 0);
	close_monitor(monitor);
}

/* What a mere 64 instructions for each thread would do. */
static void walk_with_interrupts_off(void)
{
	poke("spin", MANY);
}

static void interrupts_are_off_no_longer_for_more_tasks(void **state)
{
	const struct pmuctl_event event = USER_INSTRUCTIONS;
	struct pmuctl_config holder = config_for(&event, 1);
	uint64_t few, many;

	/* The claim, and the patching for the hooks, are not what is measured. */
	configure(&holder);
	have_threads(FEW);
	few = longest_gap(measure_all_threads);
	have_threads(MANY);
	many = longest_gap(measure_all_threads);
	printf("# the longest gap between ticks of %d ns: %lu with %d threads, %lu with %d\n",
	       TICK_NS, few, FEW, many, MANY);

	/* A longer run meets the kernel's own interrupts in a worse phase. */
	assert_in_range(many, TICK_NS, few + TICK_NS);
	assert_true(longest_gap(walk_with_interrupts_off) > few + TICK_NS);
}

int main(void)
{
	const struct CMUnitTest tests[] = { TEST(interrupts_are_off_no_longer_for_more_tasks) };

	return RUN_TESTS(tests);
}
