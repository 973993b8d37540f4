/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs the flight recorder, and writes its memory to files. */
#ifndef PMUCTL_PROFILE_DUMPS_H
#define PMUCTL_PROFILE_DUMPS_H

#include "profile/capture.h"

/*
 * Starts an open capture and returns at its end, with the file written. A signal
 * from the descriptor requests asks for a dump. Returns false if any file failed.
 */
bool dumps_run(struct capture *capture, const struct description *description, const char *path,
	       int requests);

#endif
