/* SPDX-License-Identifier: GPL-2.0-only */
/* The channel of --control, which speaks perf's protocol. */
#ifndef PMUCTL_MEASURE_CONTROL_H
#define PMUCTL_MEASURE_CONTROL_H

#include <stdbool.h>
#include <stddef.h>

enum control_command {
	CONTROL_NONE,		/* nothing more has come */
	CONTROL_ENABLE,
	CONTROL_DISABLE,
	CONTROL_STOP,
	CONTROL_PING,		/* it wants only its answer, as does one that we lack */
};

/* Zeroed, there is none. */
struct control {
	bool is_open;
	int commands;
	int answers;		/* or -1 */
	char line[64];		/* what has come of the next command */
	size_t length;
};

/* Takes fifo:CTL[,ACK] or fd:CTL[,ACK]. A mistake ends the program. */
void control_open(struct control *control, const char *text);
/* For poll(2); it may be -1. */
int control_fd(const struct control *control);
/* It never waits. */
enum control_command control_next(struct control *control);
/* Call it once a command has taken effect. */
void control_answer(const struct control *control);

#endif
