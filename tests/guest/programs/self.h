/* SPDX-License-Identifier: GPL-2.0-only */
/* For the tests of direct reads. */
#ifndef SELF_H
#define SELF_H

#include <libpmuctl/self.h>

#include "support.h"

/* Starts it too. reason is why its reads are expected not to be direct. */
static inline struct pmuctl_monitor *attach_self(struct pmuctl_monitor *monitor, uint32_t reason)
{
	struct pmuctl_refusal refusal;

	assert_int_equal(pmuctl_attach_self(monitor, &refusal), 0);
	assert_int_equal(refusal.reason, reason);
	assert_int_equal(pmuctl_start(monitor), 0);
	return monitor;
}

static inline struct pmuctl_monitor *count_self(struct pmuctl_config config)
{
	return attach_self(configure(&config), PMUCTL_REASON_NONE);
}

#endif
