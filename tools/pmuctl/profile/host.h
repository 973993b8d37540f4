/* SPDX-License-Identifier: GPL-2.0-only */
/* Facts about this machine, in perf's words. Strings are to free, and NULL if unknown. */
#ifndef PMUCTL_PROFILE_HOST_H
#define PMUCTL_PROFILE_HOST_H

#include <stdint.h>

char *host_cpu_description(void);
/* "VENDOR,FAMILY,MODEL,STEPPING" on x86, and the MIDR on Arm. */
char *host_cpu_id(void);
uint64_t host_memory_kib(void);

#endif
