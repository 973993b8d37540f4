/* SPDX-License-Identifier: MIT */
/* What the threads share, from the first call to the exit. */
#ifndef LIBPMUCTL_REGIONS_PROCESS_H
#define LIBPMUCTL_REGIONS_PROCESS_H

#include "regions/book.h"

/* The usual model would put a call of the dynamic linker inside every region. */
#define PMUCTL_PER_THREAD __thread __attribute__((tls_model("initial-exec"), visibility("hidden")))

extern PMUCTL_PER_THREAD struct pmuctl_book *pmuctl_own_book;
/* That book's meter, while it is in a lap. */
extern PMUCTL_PER_THREAD struct pmuctl_meter *pmuctl_lapping;

/* Gives the thread its book. It may return 0 without, if regions are turned off. */
int pmuctl_process_join(void);
/* Tells of an end that had no begin, and returns the result for it. */
int pmuctl_process_refuse_end(const char *name);
/* The caller's lap must be settled. */
int pmuctl_process_report(void);

#endif
