/* SPDX-License-Identifier: GPL-2.0-only */
/* Works monitors through the device, from a test's own thread. It needs two CPUs. */
#ifndef PMUCTL_KUNIT_RIG_H
#define PMUCTL_KUNIT_RIG_H

#include "fake.h"
#include "suite.h"

/* Longer than any test, so that nothing rotates unasked. */
#define RIG_NO_ROTATION	60000000

struct rig_request {
	const struct pmuctl_event *events;
	u32 nr_events;
	bool for_task;			/* the calling thread, and not whole CPUs */
	u8 cpus;			/* 0 is CPU 0 alone */
	u32 rotation_us;		/* 0 is RIG_NO_ROTATION */
};

#define RIG_EVENTS(...)									\
	.events = (struct pmuctl_event []){ __VA_ARGS__ },				\
	.nr_events = ARRAY_SIZE(((struct pmuctl_event []){ __VA_ARGS__ }))

/* These give a started monitor. */
#define WATCH_CPU(...) rig_watch(test, (struct rig_request){ RIG_EVENTS(__VA_ARGS__) })
#define WATCH_ON(set, ...) \
	rig_watch(test, (struct rig_request){ RIG_EVENTS(__VA_ARGS__), .cpus = (set) })
#define WATCH_TASK(...) rig_watch(test, (struct rig_request){ RIG_EVENTS(__VA_ARGS__), true })

/* For a suite's init. It moves the thread to CPU 0. */
int rig_init(struct kunit *test);
void rig_move_to(struct kunit *test, unsigned int cpu);

/* Monitors are closed after the test, if not before. */
struct pmuctl_refusal rig_try(struct kunit *test, struct rig_request request,
			      struct file **monitor);
struct file *rig_watch(struct kunit *test, struct rig_request request);
void rig_close(struct kunit *test, struct file *monitor);

void rig_start(struct kunit *test, struct file *monitor);
void rig_stop(struct kunit *test, struct file *monitor);
struct pmuctl_value rig_value(struct kunit *test, struct file *monitor, u32 index);

/* Sleeps until the condition holds, or fails the test. */
#define RIG_AWAIT(condition) do {						\
	unsigned long deadline = jiffies + 20 * HZ;				\
										\
	while (!(condition)) {							\
		KUNIT_ASSERT_TRUE(test, time_before(jiffies, deadline));	\
		schedule_timeout_uninterruptible(1);				\
	}									\
} while (0)

#endif
