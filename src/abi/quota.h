/* SPDX-License-Identifier: GPL-2.0-only */
/* Bounds what one user's monitors hold together. */
#ifndef PMUCTL_QUOTA_H
#define PMUCTL_QUOTA_H

#include "abi/opener.h"

/* One monitor's part of that. It is all under the quotas' lock. */
struct pmuctl_bill {
	const struct pmuctl_opener *opener;
	struct pmuctl_quota *quota;	/* NULL unless the bill is open */
	size_t bytes;
	size_t ring_pages;
};

/* Counts the monitor. */
int pmuctl_bill_open(struct pmuctl_bill *bill, const struct pmuctl_opener *opener,
		     struct pmuctl_refusal *refusal);
/* Gives everything back, and returns how many bytes that was. It need not be open. */
size_t pmuctl_bill_close(struct pmuctl_bill *bill);

/* These two do not sleep. A bill that is closed takes no charge, and needs no refund. */
bool pmuctl_bill_try_charge(struct pmuctl_bill *bill, size_t bytes);
void pmuctl_bill_refund(struct pmuctl_bill *bill, size_t bytes);

int pmuctl_bill_refuse(const struct pmuctl_bill *bill, struct pmuctl_refusal *refusal);

static inline int pmuctl_bill_charge(struct pmuctl_bill *bill, size_t bytes,
				     struct pmuctl_refusal *refusal)
{
	return pmuctl_bill_try_charge(bill, bytes) ? 0 : pmuctl_bill_refuse(bill, refusal);
}

int pmuctl_bill_charge_rings(struct pmuctl_bill *bill, size_t pages,
			     struct pmuctl_refusal *refusal);
/* In bytes: the lower of the user's limit and the machine's. */
u64 pmuctl_quota_ring_limit(const struct pmuctl_opener *opener);

#endif
