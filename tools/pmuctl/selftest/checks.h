/* SPDX-License-Identifier: GPL-2.0-only */
/* The checks of one kind of core. The caller is confined to a CPU of that kind. */
#ifndef PMUCTL_SELFTEST_CHECKS_H
#define PMUCTL_SELFTEST_CHECKS_H

#include "selftest/findings.h"

struct yardstick {
	const char *name;
	struct pmuctl_event event;
	/* The error that is allowed. An interrupt may add an instruction, and far more cycles. */
	double tolerance;
	bool is_known;			/* arithmetic gives its count */
};

struct subject {
	struct findings *findings;
	const struct device *device;
	struct pmuctl_pmu_info pmu;
	int cpu;
	struct yardstick best;		/* of the generic events that it has */
};

/* Noise passes, and a fault stays: a check fails only if it does so this often in a row. */
#define NR_TRIES	5

static inline bool is_near(double value, double wanted, double tolerance)
{
	return wanted > 0 && value >= wanted * (1 - tolerance) && value <= wanted * (1 + tolerance);
}

/* The first that one of these counters has, or that any has for 0. Fails if there is none. */
bool find_yardstick(const struct subject *subject, uint64_t counters, struct yardstick *found);

void check_counters(const struct subject *subject);
void check_overflow(const struct subject *subject, const char *check, struct yardstick yardstick);
void check_sampling(const struct subject *subject);
void check_switching(const struct subject *subject);

#endif
