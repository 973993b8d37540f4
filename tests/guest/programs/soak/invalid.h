/* SPDX-License-Identifier: GPL-2.0-only */
/* Calls that were valid until something in them was spoiled. */
#ifndef SOAK_INVALID_H
#define SOAK_INVALID_H

#include "monitor.h"

/* These need a monitor that is configured. */
void spoil_framing(struct monitor *monitor);
void spoil_field(struct monitor *monitor);
/* This makes one of its own, since what it configures may be anything. */
void spoil_configuration(void);

#endif
