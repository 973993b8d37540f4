/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Samples a target into a sink. The order is
 *
 *	sampling_add_option()..., sampling_finish_options()
 *	capture_open(), capture_add_existing(), session_start()
 *	while (session_wait() or session_wait_for())
 *		capture_drain()
 *	session_stop(), capture_drain(), capture_close()
 */
#ifndef PMUCTL_PROFILE_CAPTURE_H
#define PMUCTL_PROFILE_CAPTURE_H

#include "profile/builds.h"
#include "profile/sampling.h"
#include "profile/sink.h"

struct capture {
	/* The command line fills these in. */
	struct session session;
	struct sampling sampling;

	struct perf_event_attr *attrs;	/* one for each of the session's events */
	struct pmuctl_ring **rings;
	size_t nr_rings;
	struct builds builds;		/* gives each mapping its build id on the way */
	uint64_t last_mapping;		/* its time */
	uint64_t told_lost_sideband;	/* in LOST records */
};

/* Configures and attaches, but does not start. A refusal ends the program. */
void capture_open(struct capture *capture);
/* Side-band for the kernel and the tasks that are there already. Its time is 0. */
void capture_add_existing(struct capture *capture, const struct sink *sink);
/* The same for a reader that starts afresh midway. It forgets all files that it has met. */
void capture_start_over(struct capture *capture, const struct sink *sink);
/*
 * Hands over what the rings hold, as a batch for each. A batch is in the order
 * of time, but the batches overlap. Returns whether there was any.
 */
bool capture_drain(struct capture *capture, const struct sink *sink);
/* These count records, since the start. */
uint64_t capture_lost_samples(const struct capture *capture);
uint64_t capture_lost_sideband(const struct capture *capture);
/* Gives the counters back. session_wait() can still wait for a command. */
void capture_close(struct capture *capture);

#endif
