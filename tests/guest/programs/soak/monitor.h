/* SPDX-License-Identifier: GPL-2.0-only */
/* What a process knows of its monitors, and the calls that it makes on them. */
#ifndef SOAK_MONITOR_H
#define SOAK_MONITOR_H

#include <linux/perf_event.h>
#include <pthread.h>

#include <pmuctl.h>

#include "actor.h"

#define MOST_EVENTS	24
#define MOST_CPUS	16

struct draft {
	struct pmuctl_config config;
	struct pmuctl_event events[MOST_EVENTS];
	enum kind signs[MOST_EVENTS];	/* what a count of each event shows */
	uint16_t cpus;			/* all of them, if config names none */
};

/*
 * Any thread may close a monitor under the others' calls. Its descriptor's number is not
 * used again while anyone has a reference, so those calls get EBADF and never go astray.
 */
struct monitor {
	int file;
	atomic_uint nr_references;
	atomic_bool closed;
	atomic_bool configured;		/* draft is valid, and does not change */
	struct draft draft;
	bool may_be_scribbled;
	uint64_t opened_at;		/* by tally_total() */
	struct thread *_Atomic direct_reader;
	struct pmuctl_direct_request direct;

	atomic_uint resets_begun, resets_ended;
	pthread_mutex_t totals_lock;
	unsigned int totals_resets;	/* resets_ended before totals were read */
	struct pmuctl_value totals[MOST_EVENTS];

	pthread_mutex_t rings_lock;
	uint16_t scribbled;		/* the CPUs whose rings are */
	struct pmuctl_ledger seen[MOST_EVENTS];
};

/* Returns a reference, or NULL if the module is away or there was no memory. */
struct monitor *monitor_open(void);
void monitor_close(struct monitor *monitor);
void monitor_put(struct monitor *monitor);

/* What a call gives in place of EBADF if another thread has closed the monitor. */
#define CLOSED (-ESTALE)

unsigned long command_of(enum kind kind);
/* These return a negative errno for a failure. Only the second is tallied. */
int raw_call(struct monitor *monitor, unsigned long command, void *argument);
int call(struct monitor *monitor, enum kind kind, void *argument);

#endif
