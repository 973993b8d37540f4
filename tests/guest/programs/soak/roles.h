/* SPDX-License-Identifier: GPL-2.0-only */
/* The step that each kind of process repeats. */
#ifndef SOAK_ROLES_H
#define SOAK_ROLES_H

void worker_step(void);
void bystander_step(void);
void target_step(void);
void killer_step(void);
void cgroups_step(void);
void hotplug_step(void);
void sleep_step(void);
void perf_step(void);
void watchdog_step(void);
void driver_step(void);
void tide_step(void);

/* What the roles need of the guest, and what they may have left changed in it. */
void cgroups_prepare(void);
void cgroups_restore(void);
void machine_prepare(void);
void machine_restore(void);
void modules_restore(void);

/* An open directory, or a negative errno if the cgroup is gone just now. */
int open_any_cgroup(void);

#endif
