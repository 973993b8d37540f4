/* SPDX-License-Identifier: GPL-2.0-only */
/* What a task can do that the hooks must follow. Workers do it too, with monitors open. */
#ifndef SOAK_LIFE_H
#define SOAK_LIFE_H

void live_a_little(void);
/* By an exit or an exec, whatever the other threads are in the middle of. */
void end_life(void);

#endif
