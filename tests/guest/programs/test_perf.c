// SPDX-License-Identifier: GPL-2.0-only
/*
 * Linux's own perf driver, on each CPU. It proves the emulated x86 PMUs, and shows
 * that perf works after pmuctl has had the hardware. On arm64 it needs icount.
 */
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "support.h"

#define TURNS		100000ULL
#define PAGE		4096UL
#define RING_PAGES	2

static int open_event(uint64_t config, uint64_t period, int cpu)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.config = config,
		.sample_period = period,
		.sample_type = PERF_SAMPLE_IP,
		.disabled = 1,
		.exclude_kernel = 1,
	};
	int event = (int)syscall(SYS_perf_event_open, &attr, 0, cpu, -1, 0);

	assert_return_code(event, errno);
	return event;
}

static __attribute__((noinline)) uint64_t count_turns(int event, uint64_t turns)
{
	uint64_t count;

	ioctl(event, PERF_EVENT_IOC_RESET);
	ioctl(event, PERF_EVENT_IOC_ENABLE);
	spin(turns);
	ioctl(event, PERF_EVENT_IOC_DISABLE);
	assert_int_equal(read(event, &count, sizeof(count)), sizeof(count));
	return count;
}

static void expect_per_turn(uint64_t config, uint64_t wanted)
{
	for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_ONLN); cpu++) {
		int event = open_event(config, 0, cpu);
		uint64_t base;

		pin_to(cpu);
		count_turns(event, 1);	/* takes the page faults */
		base = count_turns(event, 1);
		assert_int_equal(count_turns(event, 1 + TURNS), base + TURNS * wanted);
		close(event);
	}
}

static void perf_counts_exactly(void **state)
{
	expect_per_turn(PERF_COUNT_HW_INSTRUCTIONS, TURN);
	expect_per_turn(PERF_COUNT_HW_CPU_CYCLES, TURN);
#ifdef __x86_64__
	expect_per_turn(PERF_COUNT_HW_BRANCH_INSTRUCTIONS, 1);
#endif
}

static struct perf_event_mmap_page *map_event(int event)
{
	void *page = mmap(NULL, (1 + RING_PAGES) * PAGE, PROT_READ, MAP_SHARED, event, 0);

	assert_ptr_not_equal(page, MAP_FAILED);
	return page;
}

static void close_event(int event, void *page)
{
	munmap(page, (1 + RING_PAGES) * PAGE);
	close(event);
}

static void perf_samples_at_its_period(void **state)
{
	for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_ONLN); cpu++) {
		int event = open_event(PERF_COUNT_HW_CPU_CYCLES, TURNS * TURN, cpu);
		struct perf_event_mmap_page *page = map_event(event);
		const struct {
			struct perf_event_header header;
			uint64_t ip;
		} *samples = (const void *)((const char *)page + PAGE);
		int nr_in_kernel = 0;

		pin_to(cpu);
		count_turns(event, 50 * TURNS + TURNS / 2);
		assert_int_equal(page->data_head, 50 * sizeof(*samples));
		for (int i = 0; i < 50; i++) {
			if ((int64_t)samples[i].ip < 0)
				nr_in_kernel++;
			else
				assert_in_range(samples[i].ip, (uintptr_t)spin,
						(uintptr_t)spin + 4UL * TURN);
		}
		/* An overflow that meets a tick skids into its handler. */
		assert_in_range(nr_in_kernel, 0, 1);
		close_event(event, page);
	}
}

#ifdef __x86_64__
static __attribute__((noinline)) uint64_t read_directly(uint32_t counter, uint64_t turns)
{
	uint64_t before = __builtin_ia32_rdpmc((int)counter);

	spin(turns);
	return __builtin_ia32_rdpmc((int)counter) - before;
}

static void rdpmc_reads_the_counter_of_perf(void **state)
{
	int event = open_event(PERF_COUNT_HW_INSTRUCTIONS, 0, 0);
	struct perf_event_mmap_page *page = map_event(event);
	uint64_t more;
	uint32_t lock;

	pin_to(0);
	ioctl(event, PERF_EVENT_IOC_ENABLE);
	assert_true(page->cap_user_rdpmc && page->index);
	/* A switch in between would rewrite the counter. */
	do {
		lock = __atomic_load_n(&page->lock, __ATOMIC_ACQUIRE);
		more = read_directly(page->index - 1, 1001) - read_directly(page->index - 1, 1);
	} while (lock != __atomic_load_n(&page->lock, __ATOMIC_ACQUIRE));
	assert_int_equal(more, 1000 * TURN);
	close_event(event, page);
}
#endif

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(perf_counts_exactly),
		TEST(perf_samples_at_its_period),
#ifdef __x86_64__
		TEST(rdpmc_reads_the_counter_of_perf),
#endif
	};

	return RUN_TESTS(tests);
}
