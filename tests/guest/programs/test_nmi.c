// SPDX-License-Identifier: GPL-2.0-only
/*
 * Whose NMI it is, on x86. One that nobody claims makes the kernel complain, and
 * that fails the guest.
 */
#include <stdio.h>

#include "support.h"

#define PERIOD		20000
#define LATENESS	20000

static struct pmuctl_monitor *sample_self(uint32_t flags, uint32_t nr_events)
{
	const struct pmuctl_event events[] = {
		HARDWARE(CPU_CYCLES, .period = PERIOD, .flags = flags),
		HARDWARE(INSTRUCTIONS, .period = PERIOD, .flags = flags),
	};
	struct pmuctl_config config = config_for(events, nr_events);

	pin_to(0);
	config.ring_pages = 1;
	return watch_self(config, 0);
}

static uint64_t nr_samples(struct pmuctl_monitor *monitor)
{
	struct pmuctl_ledger ledgers[2];

	pmuctl_stop(monitor);
	assert_int_equal(value_of(monitor, 0).state, PMUCTL_STATE_EXACT);
	assert_int_equal(pmuctl_read_ledgers(monitor, ledgers, 2, sizeof(*ledgers)), 1);
	return ledgers[0].nr_written + ledgers[0].nr_lost;
}

static void a_thousand_stops_leave_no_unknown_nmi(void **state)
{
	uint64_t strays = peek("strays");
	unsigned int seed = SEED;

	poke("lateness", LATENESS);
	for (int round = 0; round < 20; round++) {
		struct pmuctl_monitor *monitor =
			sample_self(round % 2 ? PMUCTL_EVENT_NO_KERNEL : 0, 1 + round / 2 % 2);

		for (int i = 0; i < 50; i++) {
			pmuctl_stop(monitor);
			/* Lets the throttle's debt be paid. */
			spin(PERIOD * 10 / TURN);
			pmuctl_start(monitor);
			spin(1 + rand_r(&seed) % (3 * PERIOD / TURN));
		}
		assert_int_equal(value_of(monitor, 0).state, PMUCTL_STATE_EXACT);
		/* While it runs, so that an NMI can outlast the claim. */
		close_monitor(monitor);
	}
	poke("lateness", 0);
	strays = peek("strays") - strays;
	printf("# %lu NMIs came after their counter had stopped\n", strays);
	assert_true(strays > 50);
}

static void send_amid_samples(const char *owner, uint32_t nr_events)
{
	struct pmuctl_monitor *monitor = sample_self(PMUCTL_EVENT_NO_KERNEL, nr_events);
	uint64_t before = peek(owner);
	unsigned int seed = SEED;

	for (int i = 0; i < 200; i++) {
		spin(1 + rand_r(&seed) % (4 * PERIOD / TURN));
		poke(owner, 1);
	}
	assert_true(nr_samples(monitor) > 20);
	assert_int_equal(peek(owner) - before, 200);
}

/* Only this owner depends on us: it gets an NMI if nobody else claims that. */
static void an_nmi_that_is_not_ours_reaches_its_owner(void **state)
{
	usleep(200000);	/* until no NMI is owed for earlier tests */
	/* Two that overflow together may be owed two NMIs, and get one. */
	send_amid_samples("unknown_nmis", getenv("KNOWS_ITS_NMIS") ? 2 : 1);
}

static void an_overflow_found_in_a_foreign_nmi_still_gets_its_own(void **state)
{
	poke("lateness", LATENESS);
	send_amid_samples("local_nmis", 2);
	poke("lateness", 0);
}

/* On Intel, an overflow that meets the masked LVTPC loses its interrupt. */
static void sampling_goes_on_after_overflows_in_the_handler(void **state)
{
	struct pmuctl_event event = HARDWARE(CPU_CYCLES, .period = 1);
	struct pmuctl_config config = config_for(&event, 1);
	struct pmuctl_monitor *monitor = open_monitor();
	struct pmuctl_ledger ledger;

	config.ring_pages = 1;
	assert_int_equal(pmuctl_configure(monitor, &config), -ERANGE);
	event.period = config.refusal.detail;
	monitor = watch_self(config, 0);
	spin(100000);
	pmuctl_stop(monitor);
	assert_int_equal(pmuctl_read_ledgers(monitor, &ledger, 1, sizeof(ledger)), 1);
	/* Only the throttle may end the samples. */
	assert_true(ledger.throttled > ledger.count / 2);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(a_thousand_stops_leave_no_unknown_nmi),
		TEST(an_nmi_that_is_not_ours_reaches_its_owner),
		TEST(an_overflow_found_in_a_foreign_nmi_still_gets_its_own),
		TEST(sampling_goes_on_after_overflows_in_the_handler),
	};

	return RUN_TESTS(tests);
}
