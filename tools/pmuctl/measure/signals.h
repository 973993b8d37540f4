/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_MEASURE_SIGNALS_H
#define PMUCTL_MEASURE_SIGNALS_H

/*
 * From here on, a request to stop or a child's exit is read from the returned
 * descriptor, and a failed write is an error and not a signal.
 */
int signals_capture(void);
/* For the child: puts them back as we found them. */
void signals_restore(void);
/* The signal that will ask the child to stop, when we were sent this one. */
int signals_translate(int number);

#endif
