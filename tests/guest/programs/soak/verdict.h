/* SPDX-License-Identifier: GPL-2.0-only */
/* Checks of what the module answers. Each fails the run if it does not hold. */
#ifndef SOAK_VERDICT_H
#define SOAK_VERDICT_H

#include "monitor.h"

#define REASON(name) (1ULL << PMUCTL_REASON_##name)
#define ANY_REASON UINT64_MAX

/* From the comments in the ABI's header; see documented.awk. */
extern const int documented_errnos[];
extern const unsigned int nr_reasons;

/* These return whether the call succeeded. */
#define ALLOW(result, ...) allow(result, (const int[]){ __VA_ARGS__, 0 })
bool allow(long result, const int *errnos);
bool allow_refusal(int result, const struct pmuctl_refusal *refusal, uint64_t reasons);

bool is_kernel_address(uint64_t word);
/* No poison, and no kernel address but for root. */
void check_words(const void *words, size_t size);
/* It ends, and only zeros follow. */
void check_name(const char *name, size_t size);

/* A grant may spoil others' counts on x86, so there are spells with none. */
bool may_ask_for_direct_reads(void);
void check_value(const struct monitor *monitor, uint32_t index, const struct pmuctl_value *value);
void check_growth(const struct monitor *monitor, uint32_t index, const struct pmuctl_value *old,
		  const struct pmuctl_value *new);
void check_ledger(const struct pmuctl_ledger *ledger);

/* Without icount, QEMU 7.2 now and then zeroes Arm's counters if one of them samples. */
#ifdef __aarch64__
#define COUNTERS_MAY_LEAP true
#else
#define COUNTERS_MAY_LEAP false
#endif

#endif
