/* SPDX-License-Identifier: GPL-2.0-only */
/* What each architecture gives the module. Both run with interrupts off. */
#ifndef POKE_H
#define POKE_H

#include <linux/types.h>

int poke_show_registers(char *buffer);
bool poke_any_counter_runs(void);

#endif
