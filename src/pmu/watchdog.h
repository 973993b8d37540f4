/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_WATCHDOG_H
#define PMUCTL_WATCHDOG_H

#include <linux/types.h>

/* These two need the registry's lock. To unpark what is not parked does nothing. */
int pmuctl_watchdog_park(void);
void pmuctl_watchdog_unpark(void);
bool pmuctl_watchdog_is_parked(void);

#endif
