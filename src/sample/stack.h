/* SPDX-License-Identifier: GPL-2.0-only */
/* The fields of a sample that say how its place was reached: chain, registers and stack. */
#ifndef PMUCTL_STACK_H
#define PMUCTL_STACK_H

#include "sample/format.h"
#include "sample/place.h"

/* Where the task left user mode, or 0 if that is not known. */
u64 pmuctl_stack_user_ip(struct task_struct *task, const struct pmuctl_place *place);

/* Writes the format's fields, and returns where they stop. end bounds the copy of the stack. */
u64 *pmuctl_stack_put(u64 *at, const u64 *end, const struct pmuctl_format *format,
		      struct task_struct *task, const struct pmuctl_place *place);

#endif
