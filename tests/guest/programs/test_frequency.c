// SPDX-License-Identifier: GPL-2.0-only
/* Frequency mode against the arithmetic. It needs icount, where a nanosecond is a cycle. */
#include <stdio.h>

#include "stand.h"

#define SECOND		1000000000ULL
#define AT(rate, ...)	.period = (rate), .flags = PMUCTL_EVENT_FREQUENCY | (__VA_ARGS__ + 0)
#define USER		PMUCTL_EVENT_NO_KERNEL
#define SETTLING	5	/* samples */

static struct reader read_events(const struct pmuctl_event *events, uint32_t nr)
{
	return start_reader(sampling(events, nr, 0), 0);
}

/* Each event must have the samples that are due, within so many percent. */
static void expect_rates(struct reader *reader, const struct pmuctl_event *events, int percent)
{
	uint64_t heaviest[MOST_EVENTS] = {};
	struct sample sample;

	pmuctl_stop(reader->monitor);
	while (next_sample(reader, &sample)) {
		if (sample.weight > heaviest[sample.id - 1])
			heaviest[sample.id - 1] = sample.weight;
	}
	assert_int_equal(settle(reader).throttled, 0);

	for (uint32_t i = 0; i < reader->config.nr_events; i++) {
		struct pmuctl_value value = value_of(reader->monitor, i);
		uint64_t due = events[i].flags & PMUCTL_EVENT_FREQUENCY ?
			       value.time_enabled * events[i].period / SECOND :
			       value.count / events[i].period;

		printf("# %llu samples, of %lu due; the heaviest has %.2f of an even share\n",
		       reader->seen[i].nr_written, due,
		       (double)heaviest[i] * (double)due / (double)value.count);
		assert_near(reader->seen[i].nr_written, due, due * percent / 100 + SETTLING);
		/* None may have more than one interval at the full speed of the CPU, and a bit. */
		assert_true(heaviest[i] <= value.time_enabled / due * 11 / 10);
	}
}

static void it_settles_within_a_few_samples(void **state)
{
	const uint64_t rates[] = { 100, 1000, 4000, 20000 };

	for (size_t i = 0; i < ARRAY_SIZE(rates); i++) {
		struct reader reader = read_events(&HARDWARE(CPU_CYCLES, AT(rates[i], USER)), 1);
		uint64_t interval = SECOND / rates[i];
		int nr = 0, unsettled = 0;
		struct sample sample;

		spin(15 * interval / TURN);
		pmuctl_stop(reader.monitor);
		while (next_sample(&reader, &sample)) {
			nr++;
			if (labs((long)(sample.weight - interval)) > (long)interval / 10)
				unsettled = nr;
		}
		printf("# %lu Hz: settled after %d samples of %d\n", rates[i], unsettled, nr);
		assert_in_range(unsettled, 1, SETTLING);
		assert_true(nr >= 15);
		close_monitors(state);
	}
}

/* Each spends 2 ms in user mode, and a quarter of that in the kernel. */
static void short_children_get_the_rate(void **state)
{
	const struct pmuctl_event events[] = {
		HARDWARE(CPU_CYCLES, AT(4000)), HARDWARE(CPU_CYCLES, AT(4000, USER)),
		HARDWARE(CPU_CYCLES, AT(4000, PMUCTL_EVENT_NO_USER)),
		HARDWARE(CPU_CYCLES, AT(99, USER)), SOFTWARE(TASK_CLOCK, AT(4000)),
	};

	/* One by one, since only one of the emulated Arm counters interrupts in time. */
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		struct reader reader = read_events(&events[i], 1);

		for (int child = 0; child < 200; child++)
			run_as(0, "loop", "31250");
		expect_rates(&reader, &events[i], 5);
		close_monitors(state);
	}
}

static void each_event_keeps_its_own_rate(void **state)
{
	const struct pmuctl_event events[] = {
		HARDWARE(CPU_CYCLES, AT(3000)),
		SOFTWARE(CPU_CLOCK, AT(500)),
		SOFTWARE(TASK_CLOCK, .period = 700001),
#ifdef __x86_64__
		HARDWARE(INSTRUCTIONS, .period = 300007),
		HARDWARE(BRANCH_INSTRUCTIONS, AT(2000, USER)),
		HARDWARE(CACHE_MISSES, AT(1000)),
#endif
	};
	struct reader reader = read_events(events, ARRAY_SIZE(events));

	spin(SECOND / 4 / TURN);
	expect_rates(&reader, events, 3);
}

/* A frame takes over 10 ns, and is charged fourfold: 1,000 of them cost more than the period. */
static void the_time_for_a_chain_counts_towards_the_throttle(void **state)
{
	static struct frame frames[1024] __attribute__((aligned(16)));

	for (size_t i = 0; i < ARRAY_SIZE(frames); i++)
		frames[i] = (struct frame){ &frames[i + 1], 1 + i };
	for (uint32_t depth = 10; depth <= 1000; depth *= 100) {
		struct pmuctl_event event = HARDWARE(CPU_CYCLES, .period = 20011, .flags = USER);
		struct pmuctl_config config = sampling(&event, 1, PMUCTL_SAMPLE_CALLCHAIN);
		struct reader reader;

		config.chain_depth = depth;
		config.ring_pages = 4096;
		reader = start_reader(config, 0);
		stand(frames, frames, 1000000);
		assert_int_equal(settle(&reader).throttled > 0, depth == 1000);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(it_settles_within_a_few_samples),
		TEST(short_children_get_the_rate),
		TEST(each_event_keeps_its_own_rate),
		TEST(the_time_for_a_chain_counts_towards_the_throttle),
	};

	return RUN_TESTS(tests);
}
