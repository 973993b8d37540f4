/* SPDX-License-Identifier: GPL-2.0-only */
/* What the guests' cmocka programs share. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <errno.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <unistd.h>

#include <libpmuctl.h>

#include "unit.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define TEST(name) cmocka_unit_test_teardown(name, close_monitors)

#define HARDWARE(id, ...) \
	((struct pmuctl_event){ .config = PERF_COUNT_HW_##id, __VA_ARGS__ })
#define SOFTWARE(id, ...) \
	((struct pmuctl_event){ PMUCTL_TYPE_SOFTWARE, .config = PERF_COUNT_SW_##id, __VA_ARGS__ })
#define USER_INSTRUCTIONS HARDWARE(INSTRUCTIONS, .flags = PMUCTL_EVENT_NO_KERNEL)

#define assert_near(value, wanted, tolerance) \
	assert_in_range(value, (wanted) - (tolerance), (wanted) + (tolerance))

#define TURN 64		/* instructions */

/* These monitors are closed after the test, even if it fails. */
struct pmuctl_monitor *open_monitor(void);
struct pmuctl_monitor *configure(struct pmuctl_config *config);
struct pmuctl_ring *open_ring(struct pmuctl_monitor *monitor, uint32_t cpu);
void close_monitor(struct pmuctl_monitor *monitor);
int close_monitors(void **state);

/* A valid request to measure tasks. */
struct pmuctl_config config_for(const struct pmuctl_event *events, uint32_t nr);
void attach(struct pmuctl_monitor *monitor, pid_t pid, uint32_t flags);
/* A started monitor of the calling thread. */
struct pmuctl_monitor *watch_self(struct pmuctl_config config, uint32_t flags);
struct pmuctl_value value_of(struct pmuctl_monitor *monitor, uint32_t index);

/*
 * Without icount, QEMU 7.2 zeroes Arm's counters if its overflow timer fires during a
 * return from an exception. On the 64-bit counter that flips the count's top bit.
 */
static inline bool has_leapt(const struct pmuctl_value *value)
{
#ifdef __aarch64__
	return value->count >> 63;
#else
	return false;
#endif
}

static inline bool has_gone_back(const struct pmuctl_value *old, const struct pmuctl_value *new)
{
	return new->count < old->count && has_leapt(new) == has_leapt(old);
}

/* The parameters of the module pmu_poke. */
void poke(const char *name, uint64_t value);
uint64_t peek(const char *name);

void write_file(const char *path, const char *text);
/* A column of a table in debugfs, summed over the CPUs: for one PMU, or for all if it is NULL. */
uint64_t statistic(const char *table, const char *column, const char *pmu);
/* The number of counters that can count instructions. */
uint32_t room(void);

/* For what takes minutes on a debug kernel: a tenth of it, unless LONG is set. */
int rounds_in_this_run(int of_a_long_run);

void spin(uint64_t turns);
void pin_to(int cpu);
/* The child runs that many turns once it is released, and exits. */
pid_t fork_spinner(uint64_t turns);
void release_and_reap(pid_t child);

#endif
