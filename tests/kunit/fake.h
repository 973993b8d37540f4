/* SPDX-License-Identifier: GPL-2.0-only */
/* A PMU that lives in memory, counts only when it is told to, and records every call. */
#ifndef PMUCTL_KUNIT_FAKE_H
#define PMUCTL_KUNIT_FAKE_H

#include <kunit/test.h>

#include <pmuctl/driver.h>

#define FAKE_COUNTERS	8
#define FAKE_CPUS	16
#define FAKE_LOG_SIZE	4096

enum fake_op { CLAIM_CPU, RELEASE_CPU, SELECT, WRITE_VALUE, READ_VALUE, START, STOP };

struct fake_call {
	enum fake_op op;
	unsigned int cpu;
	u64 tags;			/* of the events that it was about */
};

struct fake_registers {
	u64 enabled;
	u64 values[FAKE_COUNTERS];
	struct pmuctl_encoding selected[FAKE_COUNTERS];
};

struct fake {
	struct pmuctl_pmu pmu;
	struct fake_registers domains[FAKE_CPUS];
	atomic_t nr_calls;
	struct fake_call log[FAKE_LOG_SIZE];
	unsigned int start_ms;		/* the time that this call takes */
	bool broke_rules;		/* the core did, which fails the test */
};

/* Its counters have 32 bits. It is unregistered after the test's monitors have closed. */
struct fake *fake_create(struct kunit *test, const char *name, int nr_counters,
			 enum pmuctl_scope scope, u32 wrap_ms);

/* Sets of events are masks of their tags. This one can use any counter. */
struct pmuctl_event fake_event(const struct fake *fake, int tag, u32 flags);
struct pmuctl_event fake_limit(struct pmuctl_event event, u8 counters, bool paired);

/* These two are for the caller's CPU, or its domain. */
u64 fake_running(struct fake *fake);
void fake_count(struct fake *fake, u64 nr);

static inline void fake_forget(struct fake *fake)
{
	atomic_set(&fake->nr_calls, 0);
}

static inline int fake_nr_calls(const struct fake *fake)
{
	return atomic_read(&fake->nr_calls);
}

#define fake_for_each_call(call, fake) \
	for (call = (fake)->log; call < (fake)->log + min(fake_nr_calls(fake), FAKE_LOG_SIZE); \
	     call++)

/* The events, and the CPUs, that the calls since then have been about and on. */
u64 fake_touched(const struct fake *fake);
unsigned long fake_callers(const struct fake *fake);
int fake_nr_of(const struct fake *fake, enum fake_op op);

#endif
