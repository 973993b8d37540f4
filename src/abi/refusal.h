/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_REFUSAL_H
#define PMUCTL_REFUSAL_H

#include <uapi/pmuctl.h>

/* Fill in a refusal, and return the negative errno that goes with it. */
int pmuctl_refuse_with(struct pmuctl_refusal *refusal,
		       enum pmuctl_reason reason, u64 detail);

static inline int pmuctl_refuse(struct pmuctl_refusal *refusal,
				enum pmuctl_reason reason)
{
	return pmuctl_refuse_with(refusal, reason, 0);
}

static inline void pmuctl_refusal_clear(struct pmuctl_refusal *refusal)
{
	*refusal = (struct pmuctl_refusal){ .index = PMUCTL_NO_INDEX };
}

#endif
