/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes one of a system call's allocations fail, on a kernel that can. */
#ifndef SOAK_STARVE_H
#define SOAK_STARVE_H

#include <stdbool.h>

void starve_prepare(void);
void starve_restore(void);

/* Around a call. Only now and then is one of its first so many allocations doomed. */
void starve_begin(unsigned int nr_allocations);
void starve_end(void);
/* Whether an allocation failed in this thread's last such call. */
bool was_starved(void);

#endif
