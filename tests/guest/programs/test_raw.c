// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each bit of a raw event, by itself. What is accepted is also programmed and
 * read: the emulated x86 PMUs fault on a reserved bit, which spoils the count.
 */
#include <string.h>

#include "support.h"

#define NOBODY		65534
#define BIT(n)		(1ULL << (n))
#define BITS(high, low)	(BIT((high) + 1) - BIT(low))

/* Event, unit mask, edge, invert and counter mask. */
#define X86_FIELDS	(BITS(15, 0) | BIT(18) | BITS(31, 23))
/* User, kernel, interrupt and enable. */
#define X86_IGNORED	(BIT(16) | BIT(17) | BIT(20) | BIT(22))
#define PIN_CONTROL	BIT(19)
#define ANY_THREAD	BIT(21)
#define OFFCORE		0x01b7

struct rules {
	const char *machine;
	uint64_t event;		/* it is still one with any bit of its fields flipped */
	uint64_t instructions;
	uint64_t counters;	/* that can count the first */
	uint64_t fields;
	uint64_t ignored;
	uint64_t privileged;
	uint64_t questions;	/* the fields of an off-core event's config1 */
	/* These would use a neighbouring counter, or a register that is not ours. */
	uint64_t joining;
	uint64_t filtered[2];
};

static const struct rules machines[] = {
	{ "arm64", 0xc0, 0x08, 0x3f, BITS(9, 0), .joining = 0x1e },
	{ "amd", 0x24, 0xc0, 0x3f, X86_FIELDS | BITS(35, 32), X86_IGNORED, .joining = 0xf000000ff },
	{ "intel", 0x24, 0xc0, 0x0f, X86_FIELDS, X86_IGNORED, PIN_CONTROL,
	  BITS(37, 0) & ~BIT(14), .filtered = { 0x01cd, 0x01c6 } },
	{ "intel-v3", 0x24, 0xc0, 0x0f, X86_FIELDS, X86_IGNORED, PIN_CONTROL | ANY_THREAD,
	  .filtered = { 0x100b, OFFCORE } },
	{ "intel-v6", 0x24, 0xc0, 0xff, X86_FIELDS | BIT(36) | BITS(47, 40), X86_IGNORED,
	  PIN_CONTROL },
};

static const struct rules *rules;

/* Naming the counter is what lets an unknown model take the event. */
static struct pmuctl_event raw(uint64_t config, uint64_t config1)
{
	return (struct pmuctl_event){
		PMUCTL_TYPE_RAW, .config = config, .config1 = config1,
		.flags = PMUCTL_EVENT_NO_KERNEL, .counters = 1,
	};
}

static struct pmuctl_monitor *open_as(uid_t user)
{
	struct pmuctl_monitor *monitor;

	assert_return_code(seteuid(user), errno);
	monitor = open_monitor();
	assert_return_code(seteuid(0), errno);
	return monitor;
}

static void expect(uid_t user, struct pmuctl_event event, int error, uint32_t reason)
{
	struct pmuctl_config config = config_for(&event, 1);
	struct pmuctl_monitor *monitor = open_as(user);
	int result = pmuctl_configure(monitor, &config);

	if (result != -error || config.refusal.reason != reason)
		print_error("# for config %#llx, config1 %#llx and counters %#llx\n", event.config,
			    event.config1, event.counters);
	assert_int_equal(result, -error);
	assert_int_equal(config.refusal.reason, reason);
	if (!error) {
		attach(monitor, 0, 0);
		assert_int_equal(pmuctl_start(monitor), 0);
		spin(10);
		assert_int_equal(value_of(monitor, 0).state, PMUCTL_STATE_EXACT);
	}
	close_monitor(monitor);
}

#define ALLOWED(user, event)		 expect(user, event, 0, PMUCTL_REASON_NONE)
#define REFUSED(user, event, error, why) expect(user, event, error, PMUCTL_REASON_##why)

static void expect_fields(struct pmuctl_event event, bool has_them)
{
	if (has_them) {
		ALLOWED(NOBODY, event);
	} else {
		REFUSED(NOBODY, event, EINVAL, BAD_CONFIG);
		REFUSED(0, event, EINVAL, BAD_CONFIG);
	}
}

static void each_bit_of_config(void **state)
{
	for (uint64_t bit = 1; bit; bit <<= 1) {
		struct pmuctl_event event = raw(rules->event ^ bit, 0);

		if (bit & rules->privileged) {
			REFUSED(NOBODY, event, EACCES, SHARED_DENIED);
			ALLOWED(0, event);
		} else {
			expect_fields(event, bit & (rules->fields | rules->ignored));
		}
	}
}

static void each_bit_of_config1(void **state)
{
	for (uint64_t bit = 1; bit; bit <<= 1) {
		struct pmuctl_event generic = USER_INSTRUCTIONS;

		generic.config1 = bit;
		expect_fields(generic, false);
		expect_fields(raw(rules->event, bit), false);
		if (rules->questions)
			expect_fields(raw(OFFCORE, bit), bit & rules->questions);
	}
}

static void each_bit_of_counters(void **state)
{
	/* Version 6 has ten, if the kernel lets us have them; see machine.sh. */
	uint64_t counters = getenv("HAS_ALL_COUNTERS") ? BITS(9, 0) : rules->counters;
	struct pmuctl_event event = raw(rules->event, 0);

	for (event.counters = 1; event.counters; event.counters <<= 1) {
		if (event.counters & counters)
			ALLOWED(NOBODY, event);
		else
			REFUSED(NOBODY, event, ENOENT, NO_EVENT);
	}
}

static void no_event_reaches_past_its_counter(void **state)
{
	if (rules->joining)
		expect_fields(raw(rules->joining, 0), false);
	for (size_t i = 0; i < ARRAY_SIZE(rules->filtered) && rules->filtered[i]; i++)
		REFUSED(NOBODY, raw(rules->filtered[i], 0), ENOENT, NO_EVENT);
	/* With no question of its own, it would count that of the register's last user. */
	if (rules->questions)
		expect_fields(raw(OFFCORE, 0), false);
	expect_fields(raw(UINT64_MAX, 0), false);
}

static void only_the_flags_choose_the_mode(void **state)
{
	struct pmuctl_event events[] = {
		raw(rules->instructions | rules->ignored, 0),
		HARDWARE(INSTRUCTIONS, .flags = PMUCTL_EVENT_NO_KERNEL | PMUCTL_EVENT_GROUPED),
	};
	struct pmuctl_config config = config_for(events, 2);
	struct pmuctl_monitor *monitor = open_as(NOBODY);

	assert_int_equal(pmuctl_configure(monitor, &config), 0);
	attach(monitor, 0, 0);
	assert_int_equal(pmuctl_start(monitor), 0);
	spin(1000);
	getppid();
	assert_int_equal(pmuctl_stop(monitor), 0);
	assert_in_range(value_of(monitor, 0).count, 1000 * TURN, 1100 * TURN);
	assert_int_equal(value_of(monitor, 0).count, value_of(monitor, 1).count);

	events[0].flags = 0;
	REFUSED(NOBODY, events[0], EACCES, KERNEL_DENIED);
}

/* It spares each of the others a claim. */
static int hold_the_pmu(void **state)
{
	struct pmuctl_config config = config_for(&USER_INSTRUCTIONS, 1);

	configure(&config);
	return 0;
}

#define HELD(name) cmocka_unit_test_setup_teardown(name, hold_the_pmu, close_monitors)

int main(void)
{
	const struct CMUnitTest tests[] = {
		HELD(each_bit_of_config),
		HELD(each_bit_of_config1),
		HELD(each_bit_of_counters),
		HELD(no_event_reaches_past_its_counter),
		HELD(only_the_flags_choose_the_mode),
	};

	for (size_t i = 0; i < ARRAY_SIZE(machines); i++) {
		if (!strcmp(machines[i].machine, getenv("MACHINE") ?: ""))
			rules = &machines[i];
	}
	return rules ? RUN_TESTS(tests) : 1;
}
