/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Bounds what sampling takes from a CPU, over all monitors. Each sample runs up
 * a debt of time, and the clock pays it off. When the debt passes a limit,
 * samplers pause for as long as it takes to pay that much.
 */
#ifndef PMUCTL_THROTTLE_H
#define PMUCTL_THROTTLE_H

#include <linux/minmax.h>
#include <linux/percpu.h>
#include <linux/time64.h>

#include "bounds.h"

#define PMUCTL_LEAST_CHARGE	(NSEC_PER_SEC / PMUCTL_MAX_SAMPLE_RATE)
#define PMUCTL_DEBT_LIMIT	(10ULL * NSEC_PER_MSEC)

struct pmuctl_sampler;

/* Its clock is that of the records, so that a sample reads only one. */
struct pmuctl_debt {
	u64 paid_at;			/* when it will be zero */
	u64 sampled_at;
	u64 unpaid_ns;			/* of an interrupt that took more than the least charge */
};

DECLARE_PER_CPU(struct pmuctl_debt, pmuctl_debt);

static inline bool pmuctl_throttle_is_overdrawn(const struct pmuctl_debt *debt, u64 now)
{
	return debt->paid_at > now + PMUCTL_DEBT_LIMIT;
}

u64 pmuctl_throttle_price(struct pmuctl_debt *debt, u64 now, u64 late, u64 weight);

/* Pays for a sample, and for so many of its weight's events of delay. Fails if that overdraws. */
static inline bool pmuctl_throttle_charge(struct pmuctl_debt *debt, u64 now, u64 late, u64 weight)
{
	u64 price = PMUCTL_LEAST_CHARGE;

	if (unlikely(debt->unpaid_ns || late))
		price = pmuctl_throttle_price(debt, now, late, weight);
	debt->sampled_at = now;
	debt->paid_at = max(debt->paid_at, now) + price;
	if (likely(!pmuctl_throttle_is_overdrawn(debt, now)))
		return true;
	/* Capped, so that one monitor's excess does not silence later ones. */
	debt->paid_at = min(debt->paid_at, now + 2 * PMUCTL_DEBT_LIMIT);
	return false;
}

/* The next charge is to cover the time since then. */
void pmuctl_throttle_note(u64 began);
bool pmuctl_throttle_in_debt(void);
/* Keeps the sampler until this CPU can afford samples again. */
void pmuctl_throttle_add(struct pmuctl_sampler *sampler);

int pmuctl_throttle_init(void);
void pmuctl_throttle_exit(void);

#endif
