/* SPDX-License-Identifier: GPL-2.0-only */
/* Supplies the newest kernel's names to older kernels. */
#ifndef PMUCTL_COMPAT_H
#define PMUCTL_COMPAT_H

#include <linux/hrtimer.h>
#include <linux/topology.h>

#include "compat/features.h"

/* Older kernels on x86 do not export it. They then seem to know no clusters. */
#ifdef HAVE_CPU_L2C_ID
#undef topology_cluster_id
#define topology_cluster_id(cpu)	((void)(cpu), -1)
#endif

/* An unknown one has the id -1, or 0xffff on x86. */
#define pmuctl_cluster_is_known(cpu)	((u16)topology_cluster_id(cpu) != U16_MAX)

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
