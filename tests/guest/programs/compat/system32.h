/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SYSTEM32_H
#define SYSTEM32_H

long system_call(long number, const long arguments[6]);

#endif
