/* SPDX-License-Identifier: GPL-2.0-only */
/* One measurement, from its set-up until its target or its user ends it. */
#ifndef PMUCTL_MEASURE_SESSION_H
#define PMUCTL_MEASURE_SESSION_H

#include "events/list.h"
#include "measure/cgroups.h"
#include "measure/control.h"
#include "measure/device.h"
#include "measure/schedule.h"
#include "measure/stopwatch.h"
#include "measure/target.h"
#include "measure/workload.h"

#define SESSION_WAIT_MS 1000

/* For the commands that take -D and --control. */
#define PHASES_USAGE									\
	"  -D, --delay MS        begin that late, or at 'enable' if -1; or 10-20,30-40\n"	\
	"      --control fifo:CTL[,ACK] or fd:CTL[,ACK]\n"				\
	"                        read enable, disable, stop and ping there\n"

struct session {
	/* The command line fills these in. */
	struct target target;
	struct event_list events;
	struct cgroups cgroups;
	uint32_t rotation_us;	/* or 0 */
	bool by_affinity;
	bool takes_no_command;
	struct schedule schedule;
	struct control control;
	uint64_t timeout;	/* ns after any delay, or 0 */

	struct device device;
	struct workload workload;
	int signals;
	bool interrupted;	/* by a signal, --control, or the end of the named tasks */
	bool stopped;		/* for good */
	uint64_t began;
	size_t nr_scheduled;	/* of the schedule's times, that have passed */
	struct stopwatch stopwatch;	/* runs while measuring is on */
};

/* Call it after the last option, if they include -D and --control. */
void session_check_phases(const struct session *session);
void session_open(struct session *session);
/* A new monitor, and a new process if the command has run. The old one is not closed. */
void session_reopen(struct session *session);
/* After configure.h has done its part. thread_flags are for -t. */
void session_attach(struct session *session, uint32_t thread_flags);
void session_start(struct session *session);
/* Returns true, about once a second or when a ring fills, until it is over. */
bool session_wait(struct session *session);
/* The same, but it returns by the timeout, and also when fd can be read. fd may be -1. */
bool session_wait_for(struct session *session, int timeout_ms, int fd);
void session_stop(struct session *session);
/* Stops, and asks any command to exit. */
void session_end(struct session *session);
/* Waits for any command to exit. The monitor is not needed for this. */
void session_reap(struct session *session);
/* One for each event, to free. */
struct pmuctl_value *session_read(const struct session *session);
uint64_t session_clock(void);

#endif
