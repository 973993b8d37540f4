/* SPDX-License-Identifier: MIT */
/* What perf can do and we cannot. Each returns a phrase for it, or NULL if it is no such thing. */
#ifndef LIBPMUCTL_EVENTS_PERF_ONLY_H
#define LIBPMUCTL_EVENTS_PERF_ONLY_H

#define PMUCTL_USE_PERF "use perf, which can do that"

const char *pmuctl_perf_only_modifier(char letter);
const char *pmuctl_perf_only_term(const char *key);
const char *pmuctl_perf_only_event(const char *name);
const char *pmuctl_perf_only_pmu(const char *name);

#endif
