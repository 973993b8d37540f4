/* SPDX-License-Identifier: MIT */
#ifndef LIBPMUCTL_EVENTS_ADVICE_H
#define LIBPMUCTL_EVENTS_ADVICE_H

#include <stdint.h>

#include <pmuctl.h>

#define PMUCTL_AS_ROOT "run as root or with CAP_PERFMON"

/* The next step after a refusal that is about how an event was written; else NULL. */
const char *pmuctl_event_advice(uint32_t reason, const struct pmuctl_event *event);

#endif
