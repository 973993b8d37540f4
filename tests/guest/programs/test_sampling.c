// SPDX-License-Identifier: GPL-2.0-only
/* Sampling through the library. It needs icount and one CPU. */
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>

#include "support.h"

#define TURNS		2000000ULL
#define WORK		(TURNS * TURN)
#define OVERHEAD	50000
#define PAGE		4096
#define USER_CYCLES(n)	HARDWARE(CPU_CYCLES, .period = (n), .flags = PMUCTL_EVENT_NO_KERNEL)

struct sample {
	struct perf_event_header header;
	uint64_t id, ip;
	uint32_t pid, tid;
	uint64_t time;
	uint32_t cpu, reserved;
	uint64_t weight;
};

/* What a reader has seen. */
struct tally {
	uint64_t nr_samples, weight, nr_lost, nr_throttles, nr_unthrottles;
	struct sample last;
};

struct recorder {
	struct pmuctl_monitor *monitor;
	struct pmuctl_ring *ring;
	struct tally seen;
};

static uint64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000 + time.tv_nsec;
}

static struct recorder record_self(struct pmuctl_event event, uint32_t pages)
{
	struct pmuctl_config config = config_for(&event, 1);
	struct recorder recorder = {};

	config.ring_pages = pages;
	config.sample_fields = PMUCTL_SAMPLE_IDENTIFIER | PMUCTL_SAMPLE_IP | PMUCTL_SAMPLE_TID |
			       PMUCTL_SAMPLE_TIME | PMUCTL_SAMPLE_CPU | PMUCTL_SAMPLE_PERIOD;
	recorder.monitor = watch_self(config, 0);
	recorder.ring = open_ring(recorder.monitor, 0);
	return recorder;
}

static void drain(struct recorder *recorder)
{
	struct tally *seen = &recorder->seen;
	const void *records;
	size_t size = pmuctl_ring_peek(recorder->ring, &records);

	for (size_t at = 0; at < size;) {
		const struct sample *record = (const void *)((const char *)records + at);

		if (record->header.type == PERF_RECORD_SAMPLE) {
			assert_int_equal(record->header.size, sizeof(*record));
			assert_true(record->time > seen->last.time);
			seen->nr_samples++;
			seen->weight += record->weight;
			seen->last = *record;
		}
		/* A LOST record has its number where a sample has its ip. */
		seen->nr_lost += record->header.type == PERF_RECORD_LOST ? record->ip : 0;
		seen->nr_throttles += record->header.type == PERF_RECORD_THROTTLE;
		seen->nr_unthrottles += record->header.type == PERF_RECORD_UNTHROTTLE;
		at += record->header.size;
	}
	pmuctl_ring_consume(recorder->ring, size);
}

/* Stops, and checks the ledger against the count and against the ring. */
static struct pmuctl_ledger settle(struct recorder *recorder)
{
	struct pmuctl_ledger ledger;

	pmuctl_stop(recorder->monitor);
	drain(recorder);
	assert_int_equal(pmuctl_read_ledgers(recorder->monitor, &ledger, 1, sizeof(ledger)), 1);
	assert_int_equal(ledger.written, recorder->seen.weight);
	assert_int_equal(ledger.nr_written, recorder->seen.nr_samples);
	assert_int_equal(ledger.nr_lost, pmuctl_ring_lost_samples(recorder->ring));
	assert_int_equal(recorder->seen.weight + ledger.lost + ledger.throttled +
			 ledger.filtered + ledger.open, value_of(recorder->monitor, 0).count);
	return ledger;
}

static void a_sample_says_where_and_when(void **state)
{
	struct recorder recorder = record_self(USER_CYCLES(100000), 64);
	const struct sample *last = &recorder.seen.last;
	uint64_t ended;

	spin(TURNS + 800);
	ended = now();
	settle(&recorder);

	assert_int_equal(recorder.seen.nr_samples, WORK / 100000);
	assert_int_equal(last->header.misc, PERF_RECORD_MISC_USER);
	assert_int_equal(last->id, 1);
	assert_in_range(last->ip, (uintptr_t)spin, (uintptr_t)spin + 4UL * TURN);
	assert_int_equal(last->pid, getpid());
	assert_int_equal(last->tid, gettid());
	assert_in_range(ended - last->time, 1, 1000000);
	assert_near(last->weight, 100000, 100);
}

static void a_tiny_ring_and_a_stalled_reader_add_up(void **state)
{
	struct recorder recorder = record_self(USER_CYCLES(100000), 1);
	struct pmuctl_ledger ledger;

	spin(TURNS);
	drain(&recorder);
	assert_int_equal(recorder.seen.nr_samples, PAGE / sizeof(struct sample));
	spin(TURNS / 100);
	ledger = settle(&recorder);
	printf("# %llu written + %llu lost + %llu open = %llu\n", ledger.written, ledger.lost,
	       ledger.open, ledger.count);

	assert_in_range(ledger.count, WORK + WORK / 100, WORK + WORK / 100 + OVERHEAD);
	assert_int_equal(ledger.nr_written + ledger.nr_lost, ledger.count / 100000);
	assert_int_equal(recorder.seen.nr_lost, ledger.nr_lost);
	assert_near(ledger.lost, ledger.nr_lost * 100000, 100);
	assert_true(ledger.open < 100000);
}

/* On Arm, the emulator always notices an event counter's overflow late. */
static void set_lateness(uint64_t instructions)
{
#ifdef __x86_64__
	poke("lateness", instructions);
#endif
}

static void a_late_overflow_carries_the_periods_that_it_missed(void **state)
{
	struct pmuctl_event event = USER_INSTRUCTIONS;
	struct recorder recorder;
	struct pmuctl_ledger ledger;

	event.period = 50000;
	set_lateness(4000000);
	recorder = record_self(event, 64);
	spin(TURNS);
	set_lateness(0);
	ledger = settle(&recorder);
	assert_in_range(ledger.count, WORK, WORK + OVERHEAD);
	assert_in_range(ledger.nr_written, 1, WORK / 50000 / 10);
	assert_true(ledger.written > WORK * 9 / 10);
}

static void a_period_may_be_longer_than_the_counter(void **state)
{
	const uint64_t period = (1ULL << 32) + 12345;
	struct pmuctl_event event = USER_INSTRUCTIONS;
	struct recorder recorder;

	event.period = period;
	recorder = record_self(event, 1);
	spin(period / TURN + TURNS);
	assert_int_equal(settle(&recorder).nr_written, 1);
	assert_in_range(recorder.seen.weight, period, period + WORK / 10);
}

static void throttled_events_add_up(void **state)
{
	struct recorder recorder = record_self(USER_CYCLES(100), 1024);
	struct pmuctl_ledger ledger;

	spin(TURNS);
	ledger = settle(&recorder);
	assert_in_range(ledger.count, WORK, WORK + OVERHEAD);
	assert_true(ledger.throttled > WORK / 2);
	assert_true(ledger.time_throttled >= ledger.throttled);
	assert_true(recorder.seen.nr_throttles > 0);
	assert_in_range(recorder.seen.nr_throttles - recorder.seen.nr_unthrottles, 0, 1);
	/* 100,000 a second, after a first burst of a thousand. */
	assert_true(ledger.nr_written <= 1100 + value_of(recorder.monitor, 0).time_enabled / 10000);
}

/* Each time slice is far shorter than what one sample is charged. */
static void switches_do_not_defeat_the_throttle(void **state)
{
	struct recorder recorder = record_self(USER_CYCLES(10), 4096);
	pid_t partner = fork();
	uint64_t began = now();

	for (int i = 0; i < 10000; i++)
		sched_yield();
	if (!partner)
		_exit(0);
	waitpid(partner, NULL, 0);
	assert_true(settle(&recorder).nr_written <= 1100 + (now() - began) / 10000);

	/* Nor does the debt outlast them for long. */
	usleep(20000);
	recorder = record_self(USER_CYCLES(100000), 64);
	spin(TURNS);
	assert_int_equal(settle(&recorder).throttled, 0);
}

/* The emulator runs one instruction in a cycle, in the kernel too. */
static void sampling_keeps_a_group_in_step(void **state)
{
	const struct pmuctl_event group[] = {
		HARDWARE(CPU_CYCLES, .period = 100000),
		HARDWARE(INSTRUCTIONS, .flags = PMUCTL_EVENT_GROUPED),
	};
	struct pmuctl_config config = config_for(group, ARRAY_SIZE(group));
	struct pmuctl_monitor *monitor;

	config.ring_pages = 64;
	monitor = watch_self(config, 0);
	spin(TURNS);
	pmuctl_stop(monitor);
	assert_int_equal(value_of(monitor, 0).count, value_of(monitor, 1).count);
}

static void a_clock_leaves_out_the_excluded_mode(void **state)
{
	struct recorder recorder = record_self(SOFTWARE(TASK_CLOCK, .period = 100000,
							.flags = PMUCTL_EVENT_NO_USER), 64);

	spin(TURNS);
	assert_near(settle(&recorder).filtered, WORK, WORK / 10);
	assert_true(recorder.seen.nr_samples < WORK / 100000 / 20);
}

static void poll_waits_for_the_watermark(void **state)
{
	struct recorder recorder = record_self(USER_CYCLES(100UL * TURN * 100), 1);
	struct pollfd watched = { pmuctl_fd(recorder.monitor), POLLIN };
	const uint64_t below = PAGE / 4 / sizeof(struct sample);

	spin(below * 100 * 100);
	assert_int_equal(poll(&watched, 1, 0), 0);
	spin(100UL * 100);
	assert_int_equal(poll(&watched, 1, 0), 1);
	drain(&recorder);
	assert_int_equal(poll(&watched, 1, 0), 0);
}

static void a_wrong_tail_only_loses_samples(void **state)
{
	struct recorder recorder = record_self(USER_CYCLES(100000), 1);
	struct pmuctl_ring_page *page = mmap(NULL, 3UL * PAGE, PROT_READ | PROT_WRITE, MAP_SHARED,
					     pmuctl_fd(recorder.monitor), 0);
	struct pmuctl_ledger ledger;

	assert_ptr_not_equal(page, MAP_FAILED);
	memset(page, 0x5a, sizeof(*page));
	spin(TURNS);
	pmuctl_stop(recorder.monitor);
	munmap(page, 3UL * PAGE);
	assert_int_equal(pmuctl_read_ledgers(recorder.monitor, &ledger, 1, sizeof(ledger)), 1);
	assert_int_equal(ledger.nr_lost, WORK / 100000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(a_sample_says_where_and_when),
		TEST(a_tiny_ring_and_a_stalled_reader_add_up),
		TEST(a_late_overflow_carries_the_periods_that_it_missed),
		TEST(a_period_may_be_longer_than_the_counter),
		TEST(throttled_events_add_up),
		TEST(switches_do_not_defeat_the_throttle),
		TEST(sampling_keeps_a_group_in_step),
		TEST(a_clock_leaves_out_the_excluded_mode),
		TEST(poll_waits_for_the_watermark),
		TEST(a_wrong_tail_only_loses_samples),
	};

	return RUN_TESTS(tests);
}
