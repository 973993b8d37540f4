/* SPDX-License-Identifier: GPL-2.0-only */
/* Newer kernels pass an argument to the callbacks for system sleep, and register another struct. */
#ifndef PMUCTL_COMPAT_SYSCORE_H
#define PMUCTL_COMPAT_SYSCORE_H

#include <linux/syscore_ops.h>

#include "compat/features.h"

#ifdef HAVE_REGISTER_SYSCORE
#define PMUCTL_DEFINE_SYSCORE(name, sleep, wake)					\
	static int name##_suspend(void *unused) { return sleep(); }			\
	static void name##_resume(void *unused) { wake(); }				\
	static const struct syscore_ops name##_ops = { name##_suspend, name##_resume };	\
	static struct syscore name = { .ops = &name##_ops }
#else
#define PMUCTL_DEFINE_SYSCORE(name, sleep, wake) \
	static struct syscore_ops name = { .suspend = sleep, .resume = wake }
#define register_syscore	register_syscore_ops
#define unregister_syscore	unregister_syscore_ops
#endif

#endif
