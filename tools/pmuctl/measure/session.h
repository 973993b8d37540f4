/* SPDX-License-Identifier: GPL-2.0-only */
/* One measurement, from its set-up until its target or its user ends it. */
#ifndef PMUCTL_MEASURE_SESSION_H
#define PMUCTL_MEASURE_SESSION_H

#include "events/list.h"
#include "measure/cgroups.h"
#include "measure/device.h"
#include "measure/target.h"
#include "measure/workload.h"

#define SESSION_WAIT_MS 1000

struct session {
	/* The command line fills these in. */
	struct target target;
	struct event_list events;
	struct cgroups cgroups;
	uint32_t rotation_us;	/* or 0 */
	bool by_affinity;
	bool takes_no_command;

	struct device device;
	struct workload workload;
	int signals;
	bool stopped;
	uint64_t began;
	uint64_t elapsed;	/* ns */
};

void session_open(struct session *session);
/* After configure.h has done its part. thread_flags are for -t. */
void session_attach(struct session *session, uint32_t thread_flags);
void session_start(struct session *session);
/* Returns true, about once a second or when a ring fills, until it is over. */
bool session_wait(struct session *session);
/* The same, but it returns by the timeout, and also when fd can be read. fd may be -1. */
bool session_wait_for(struct session *session, int timeout_ms, int fd);
void session_stop(struct session *session);
/* One for each event, to free. */
struct pmuctl_value *session_read(const struct session *session);
uint64_t session_clock(void);

#endif
