// SPDX-License-Identifier: GPL-2.0-only
/* <libpmuctl/samples.h> on two CPUs, against the ledger and what the program itself knows. */
#include <string.h>
#include <sys/prctl.h>

#include <libpmuctl/samples.h>

#include "support.h"

#define PERIOD		500000UL
#define ENOUGH		20
#define MOST_ROUNDS	100000

static struct pmuctl_samples *samples;
static struct pmuctl_sample sample;

static int close_all(void **state)
{
	pmuctl_samples_close(samples);
	samples = NULL;
	return close_monitors(state);
}

static struct pmuctl_monitor *begin(struct pmuctl_config config, uint64_t fields, uint32_t pages)
{
	struct pmuctl_monitor *monitor;

	config.sample_fields = fields;
	config.ring_pages = pages;
	monitor = watch_self(config, 0);
	assert_int_equal(pmuctl_samples_open(monitor, &config, &samples), 0);
	sample.size = sizeof(sample);
	return monitor;
}

static bool next(void)
{
	int result = pmuctl_samples_next(samples, &sample);

	assert_in_range(result, 0, 1);
	return result;
}

static void spin_for(struct pmuctl_monitor *monitor, uint64_t nr_periods)
{
	uint64_t end = value_of(monitor, 0).count + nr_periods * PERIOD;

	while (value_of(monitor, 0).count < end)
		spin(20000);
}

static void overflow_rings(struct pmuctl_monitor *monitor)
{
	for (int cpu = 0; cpu < 2; cpu++) {
		struct pmuctl_ring *ring = open_ring(monitor, cpu);
		uint64_t nr_lost = pmuctl_ring_lost_samples(ring);

		pin_to(cpu);
		for (int round = 0; pmuctl_ring_lost_samples(ring) < nr_lost + ENOUGH; round++) {
			assert_true(round < MOST_ROUNDS);
			spin(20000);
		}
	}
}

static void every_sample_of_every_cpu_is_given_or_told_as_lost(void **state)
{
	const struct pmuctl_event events[] = {
		SOFTWARE(CPU_CLOCK, .period = PERIOD), SOFTWARE(TASK_CLOCK, .period = 2 * PERIOD),
	};
	struct pmuctl_monitor *monitor = begin(config_for(events, 2),
		PMUCTL_SAMPLE_IDENTIFIER | PMUCTL_SAMPLE_IP | PMUCTL_SAMPLE_TID |
		PMUCTL_SAMPLE_TIME | PMUCTL_SAMPLE_CPU | PMUCTL_SAMPLE_PERIOD, 1);
	uint64_t nr_lost[2] = {}, times[2] = {};
	struct pmuctl_ledger seen[2] = {}, ledgers[2];

	/* In the second round, the module's own LOST records come too. */
	for (int round = 0; round < 2; round++) {
		assert_int_equal(pmuctl_start(monitor), 0);
		overflow_rings(monitor);
		assert_int_equal(pmuctl_stop(monitor), 0);
		while (next()) {
			assert_in_range(sample.cpu, 0, 1);
			nr_lost[sample.cpu] += sample.nr_lost;
			if (sample.kind != PMUCTL_KIND_SAMPLE)
				continue;
			assert_int_equal(sample.tid, gettid());
			assert_int_equal(sample.flags == PMUCTL_SAMPLE_IN_KERNEL, sample.ip >> 63);
			assert_true(sample.time >= times[sample.cpu]);
			times[sample.cpu] = sample.time;
			seen[sample.event].nr_written++;
			seen[sample.event].written += sample.period;
		}
	}

	assert_int_equal(pmuctl_read_ledgers(monitor, ledgers, 2, sizeof(*ledgers)), 1);
	for (int i = 0; i < 2; i++) {
		assert_true(nr_lost[i] && times[i]);
		assert_int_equal(seen[i].nr_written, ledgers[i].nr_written);
		assert_int_equal(seen[i].written, ledgers[i].written);
	}
	assert_int_equal(nr_lost[0] + nr_lost[1], ledgers[0].nr_lost + ledgers[1].nr_lost);
}

static __attribute__((noinline)) uint64_t spin_in_a_frame(void)
{
	for (int i = 0; i < 100; i++)
		spin(200);
	return (uintptr_t)__builtin_return_address(0);
}

static bool has_word(const uint64_t *words, size_t nr, uint64_t word)
{
	return nr && memmem(words, nr * sizeof(word), &word, sizeof(word));
}

static void chains_registers_and_stacks_are_decoded(void **state)
{
	const struct pmuctl_event event = SOFTWARE(CPU_CLOCK, .period = PERIOD);
	struct pmuctl_config config = config_for(&event, 1);
	struct pmuctl_info info = { sizeof(info) };
	int nr_framed = 0, nr_kernel = 0;

	assert_int_equal(pmuctl_get_info(open_monitor(), &info), 0);
	config.user_registers = info.user_registers;
	config.user_stack_size = 256;
	begin(config, PMUCTL_SAMPLE_IP | PMUCTL_SAMPLE_CALLCHAIN | PMUCTL_SAMPLE_REGS_USER |
	      PMUCTL_SAMPLE_STACK_USER, 16);

	for (int round = 0; nr_framed < ENOUGH || nr_kernel < ENOUGH; round++) {
		uint64_t caller = spin_in_a_frame();

		assert_true(round < MOST_ROUNDS);
		for (int i = 0; i < 300; i++)
			getppid();
		while (next()) {
			if (sample.kind != PMUCTL_KIND_SAMPLE)
				continue;
			assert_int_equal(sample.event, 0);
			if (sample.flags & PMUCTL_SAMPLE_IN_KERNEL) {
				assert_int_equal(sample.kernel_chain[0], sample.ip);
				nr_kernel += sample.nr_kernel_chain > 1 && sample.nr_user_chain &&
						!(sample.user_chain[0] >> 63);
				continue;
			}
			assert_int_equal(sample.nr_kernel_chain, 0);
			assert_int_equal(sample.user_chain[0], sample.ip);
			assert_int_equal(sample.nr_registers,
					 __builtin_popcountll(info.user_registers));
			assert_true(has_word(sample.registers, sample.nr_registers, sample.ip));
			nr_framed += has_word(sample.user_chain, sample.nr_user_chain, caller) &&
				     has_word(sample.stack, sample.stack_size / 8, caller);
		}
	}
}

static void side_band_is_passed_on_and_its_losses_are_told(void **state)
{
	const struct pmuctl_event event = SOFTWARE(TASK_CLOCK);
	struct pmuctl_config config = config_for(&event, 1);
	uint64_t nr_names = 0, nr_lost = 0;

	config.flags = PMUCTL_CONFIG_SIDEBAND;
	begin(config, 0, 1);
	for (int i = 0; i < 5000; i++)
		prctl(PR_SET_NAME, "renamed");
	while (next()) {
		const struct perf_event_header *record = sample.record;

		if (sample.kind == PMUCTL_KIND_OTHER)
			nr_names += record->type == PERF_RECORD_COMM;
		else if (sample.kind == PMUCTL_KIND_LOST_SIDEBAND)
			nr_lost += sample.nr_lost;
	}
	assert_true(nr_names && nr_lost);
	assert_int_equal(nr_names + nr_lost, 5000);
}

static void the_callers_mistakes_are_refused(void **state)
{
	const struct pmuctl_event event = SOFTWARE(CPU_CLOCK, .period = PERIOD);
	const struct pmuctl_event counted = SOFTWARE(CPU_CLOCK);
	struct pmuctl_config config = config_for(&counted, 1);
	struct pmuctl_monitor *monitor;
	struct {
		struct pmuctl_sample sample;
		uint64_t newer;
	} longer = { { sizeof(longer) }, 1 };

	assert_int_equal(pmuctl_samples_open(configure(&config), &config, &samples), -ENXIO);

	config = config_for(&event, 1);
	monitor = begin(config, PMUCTL_SAMPLE_IP | PMUCTL_SAMPLE_TIME, 4);
	spin_for(monitor, 200);
	sample.size = 8;
	assert_int_equal(pmuctl_samples_next(samples, &sample), -EINVAL);
	assert_int_equal(pmuctl_samples_next(samples, &longer.sample), 1);
	assert_int_equal(longer.sample.size, sizeof(longer));
	assert_int_equal(longer.newer, 0);

	pmuctl_samples_close(samples);
	config.sample_fields = PMUCTL_SAMPLE_CALLCHAIN;
	assert_int_equal(pmuctl_samples_open(monitor, &config, &samples), 0);
	assert_int_equal(pmuctl_samples_next(samples, &longer.sample), -EBADMSG);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(every_sample_of_every_cpu_is_given_or_told_as_lost,
					  close_all),
		cmocka_unit_test_teardown(chains_registers_and_stacks_are_decoded, close_all),
		cmocka_unit_test_teardown(side_band_is_passed_on_and_its_losses_are_told,
					  close_all),
		cmocka_unit_test_teardown(the_callers_mistakes_are_refused, close_all),
	};

	return RUN_TESTS(tests);
}
