/* SPDX-License-Identifier: GPL-2.0-only */
/* A line on standard error, if that is a terminal, that shows how far long work has got. */
#ifndef PMUCTL_UTIL_PROGRESS_H
#define PMUCTL_UTIL_PROGRESS_H

#include <stdint.h>

void progress_begin(const char *activity, const char *subject);
/* It does nothing outside of a begin and its end. */
void progress_update(uint64_t done, uint64_t total);
/* Makes room for another line. The next update draws it again. */
void progress_hide(void);
void progress_end(void);

#endif
