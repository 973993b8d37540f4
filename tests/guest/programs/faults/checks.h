/* SPDX-License-Identifier: GPL-2.0-only */
/* What must be true of a monitor after a fault. */
#ifndef CHECKS_H
#define CHECKS_H

#include "walk.h"

#define USER_CYCLES HARDWARE(CPU_CYCLES, .flags = PMUCTL_EVENT_NO_KERNEL)
/* Errors that say nothing special: one for walks with hooks and no claim, and one the other way. */
#define HOOK_ERROR	EPERM
#define CLAIM_ERROR	EINVAL

struct pmuctl_config config_for_cpus(const struct pmuctl_event *events, uint32_t nr);

/* Each PMU's name, CPUs and number of monitors. */
struct text describe_pmus(struct pmuctl_monitor *monitor);
/* It is 0 if there is none. */
uint32_t id_of_pmu(struct pmuctl_monitor *monitor, const char *name);
/* Loads the example driver with a domain for each core, and returns an event of it. */
struct pmuctl_event load_driver_of_cores(struct pmuctl_monitor *monitor);

/* The errno, reason and detail are those for the call that failed. */
void expect_refusal(int result, const struct pmuctl_refusal *refusal);
/* Starts it, and waits for its first nr events to have exact counts above zero. */
void expect_counts(struct pmuctl_monitor *monitor, uint32_t nr);
/* Attaches the caller if need be, expects counts, and closes it. */
void use_and_close(struct pmuctl_monitor *monitor, const struct pmuctl_config *config);

/* The step of a walk through CONFIGURE. After a refusal, the same monitor tries again. */
void configure_with_fault(struct pmuctl_monitor *monitor, struct pmuctl_config config);

#endif
