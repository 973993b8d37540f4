/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_HOOKS_H
#define PMUCTL_HOOKS_H

#include <linux/bits.h>

#include <uapi/pmuctl.h>

enum pmuctl_hook {
	PMUCTL_HOOK_SWITCH,
	PMUCTL_HOOK_MIGRATE,
	PMUCTL_HOOK_FORK,
	PMUCTL_HOOK_RENAME,
	PMUCTL_HOOK_EXEC,
	PMUCTL_HOOK_EXIT,
	PMUCTL_HOOK_MAP,
	PMUCTL_HOOK_CGROUP,
	PMUCTL_NR_HOOKS
};

#define PMUCTL_HOOKS_FOR_TASKS \
	(BIT(PMUCTL_HOOK_SWITCH) | BIT(PMUCTL_HOOK_FORK) | BIT(PMUCTL_HOOK_RENAME) | \
	 BIT(PMUCTL_HOOK_EXEC) | BIT(PMUCTL_HOOK_EXIT))
#define PMUCTL_HOOKS_FOR_CGROUPS (BIT(PMUCTL_HOOK_SWITCH) | BIT(PMUCTL_HOOK_CGROUP))
#define PMUCTL_HOOKS_FOR_SIDEBAND \
	(BIT(PMUCTL_HOOK_FORK) | BIT(PMUCTL_HOOK_RENAME) | BIT(PMUCTL_HOOK_EXIT))

/* These take sets of hooks, and must not be called with hotplug held off. */
bool pmuctl_hooks_exist(unsigned long set);
int pmuctl_hooks_get(unsigned long set, struct pmuctl_refusal *refusal);
void pmuctl_hooks_put(unsigned long set);

/* NULL if the kernel has none of that name. */
struct tracepoint *pmuctl_hooks_find_tracepoint(const char *name);

int pmuctl_hooks_init(void);
void pmuctl_hooks_exit(void);

#endif
