/* SPDX-License-Identifier: MIT */
#ifndef LIBPMUCTL_VALUE_H
#define LIBPMUCTL_VALUE_H

#include "libpmuctl.h"

uint64_t pmuctl_value_scale(uint64_t count, uint64_t time, uint64_t time_counted);
/* Sets the state by the value's times, and by the states of what it was made of; those may be 0. */
void pmuctl_value_judge(struct pmuctl_value *value, enum pmuctl_state a, enum pmuctl_state b);

#endif
