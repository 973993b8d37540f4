/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SOAK_HANG_H
#define SOAK_HANG_H

#include <time.h>

time_t seconds_now(void);
/* If there is one, it prints where each thread is, and fails. */
void look_for_hangs(void);

#endif
