/* SPDX-License-Identifier: GPL-2.0-only */
/* Supplies the newest kernel's names to older kernels. */
#ifndef PMUCTL_COMPAT_H
#define PMUCTL_COMPAT_H

#include <linux/hrtimer.h>

#include "compat/features.h"

#ifndef HAVE_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*expire)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = expire;
}
#endif

#endif
