/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_MEASURE_SIGNALS_H
#define PMUCTL_MEASURE_SIGNALS_H

#include <stdbool.h>

/*
 * From here on, a request to stop or a child's exit is read from the returned
 * descriptor, and a failed write is an error and not a signal.
 */
int signals_capture(void);
/* The same for one more signal, with a descriptor of its own. */
int signals_watch(int number);
/* Returns whether that signal has come since the last call. */
bool signals_take(int fd);
/* For the child: puts them back as we found them. */
void signals_restore(void);
/* The signal that will ask the child to stop, when we were sent this one. */
int signals_translate(int number);

#endif
