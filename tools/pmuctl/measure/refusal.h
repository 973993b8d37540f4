/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_MEASURE_REFUSAL_H
#define PMUCTL_MEASURE_REFUSAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "events/advice.h"

#define AS_ROOT PMUCTL_AS_ROOT
#define EVICTED_MESSAGE \
	"other pinned or exclusive events had the counters; pin fewer, or leave out :D to take turns"
#define SPOILED_MESSAGE \
	"something else changed the counters, or the system slept; stop other monitoring tools and measure again"

/*
 * The cause and the next step, to free. subject names the event or task that
 * the refusal's index points at.
 */
char *refusal_explain(const struct pmuctl_refusal *refusal, const char *subject);
/* The same, with advice that suits how the event was written. */
char *refusal_explain_event(const struct pmuctl_refusal *refusal, const char *subject,
			    const struct pmuctl_event *event);
/* For PERF_BUSY, with the pids up to the first 0. */
char *refusal_explain_holders(const int32_t *holders, size_t room);
/* The cause, if the reason means that no hardware event will count; else NULL. */
const char *refusal_absence(uint32_t reason);
void notice_incomplete(bool whole_cpus);

#endif
