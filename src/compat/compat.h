/* SPDX-License-Identifier: GPL-2.0-only */
/* Supplies the newest kernel's names to older kernels. */
#ifndef PMUCTL_COMPAT_H
#define PMUCTL_COMPAT_H

#include <linux/dcache.h>
#include <linux/hrtimer.h>
#include <linux/lockdep.h>
#include <linux/topology.h>

#include "compat/features.h"

/* Older kernels on x86 do not export it. They then seem to know no clusters. */
#ifdef HAVE_CPU_L2C_ID
#undef topology_cluster_id
#define topology_cluster_id(cpu)	((void)(cpu), -1)
#endif

#ifndef HAVE_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*expire)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = expire;
}
#endif

/*
 * On x86 without ftrace, a kprobe runs as an NMI, where lockdep objects to any
 * shared lock even after lockdep_off(). The caller's probe must stand where the
 * task holds none of d_path()'s.
 */
static inline char *pmuctl_path_in_probe(const struct path *path, char *buffer, int size)
{
#ifdef CONFIG_LOCKDEP
	if (in_nmi()) {
		__this_cpu_inc(lockdep_recursion);
		buffer = d_path(path, buffer, size);
		__this_cpu_dec(lockdep_recursion);
		return buffer;
	}
#endif
	return d_path(path, buffer, size);
}

#endif
