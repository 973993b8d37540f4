/* SPDX-License-Identifier: MIT */
/* A thread that counts itself, with no system call where that is possible. */
#ifndef LIBPMUCTL_SELF_H
#define LIBPMUCTL_SELF_H

#include <libpmuctl.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Attaches the calling thread alone, to a monitor of tasks that has had none.
 * Such a monitor refuses pmuctl_reset() with -EBUSY; subtract readings instead.
 * refusal may be NULL. After a success it says why reads will not be direct, or
 * has PMUCTL_REASON_NONE.
 */
int pmuctl_attach_self(struct pmuctl_monitor *monitor, struct pmuctl_refusal *refusal);

/*
 * These two work for any monitor and from any thread, and give its totals. They
 * make no system call if the caller is the attached thread and its reads are
 * direct. nr is the room in the array, which needs an element for each event.
 *
 * The first is the cheaper. Its counts are never scaled, and it returns the worst
 * enum pmuctl_state among them: anything but PMUCTL_STATE_EXACT calls for the second,
 * which returns 1.
 */
int pmuctl_read_counts(struct pmuctl_monitor *monitor, uint64_t *counts, uint32_t nr);
int pmuctl_read_self(struct pmuctl_monitor *monitor, struct pmuctl_value *values, uint32_t nr,
		     uint32_t size);

/* From best to worst: exact, scaled, incomplete, never scheduled, evicted, unsupported, spoiled. */
enum pmuctl_state pmuctl_state_worst(enum pmuctl_state a, enum pmuctl_state b);

/*
 * Adds a value to a sum that begins as zeros: of CPUs, threads or intervals.
 * A part whose target never ran leaves the state as it was. This and the next use
 * the fields up to estimate, and will touch none that is added after it.
 */
void pmuctl_value_add(struct pmuctl_value *sum, const struct pmuctl_value *part);
/* The growth from one reading of a monitor to a later one, with its own state and estimate. */
void pmuctl_value_subtract(struct pmuctl_value *growth, const struct pmuctl_value *later,
			   const struct pmuctl_value *earlier);

#ifdef __cplusplus
}
#endif

#endif
