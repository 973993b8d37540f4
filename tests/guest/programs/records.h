/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads CPU 0's ring, and fails the test on any record that breaks the ABI's rules. */
#ifndef RECORDS_H
#define RECORDS_H

#include "support.h"

#define NOBODY		65534
#define MOST_EVENTS	8
#define WORD_FIELDS	(PMUCTL_SAMPLE_IDENTIFIER | PMUCTL_SAMPLE_IP | PMUCTL_SAMPLE_TID | \
			 PMUCTL_SAMPLE_TIME | PMUCTL_SAMPLE_PERIOD)

struct words {
	const uint64_t *at;
	size_t nr;
};

struct sample {
	struct perf_event_header header;
	uint64_t id, ip;
	uint32_t pid, tid;
	uint64_t time, weight;
	struct words kernel, user;	/* the chain's parts, without their markers */
	uint64_t abi;
	struct words registers, stack;
};

struct reader {
	struct pmuctl_config config;
	struct pmuctl_monitor *monitor;
	struct pmuctl_ring *ring;
	size_t last_size;
	struct pmuctl_ledger seen[MOST_EVENTS];
};

/* A request for WORD_FIELDS and these, with a ring of 1 MiB. Moves the caller to CPU 0. */
struct pmuctl_config sampling(const struct pmuctl_event *events, uint32_t nr, uint64_t fields);
/* Starts a monitor with that user's rights: of the CPUs, or of the caller and its children. */
struct reader start_reader(struct pmuctl_config config, uid_t opener);

/* Each result lasts until the next call. */
const struct perf_event_header *next_record(struct reader *reader);
bool parse_sample(struct reader *reader, const struct perf_event_header *record,
		  struct sample *sample);
bool next_sample(struct reader *reader, struct sample *sample);
/* Stops, reads the rest, and checks each ledger against its count and its samples. */
struct pmuctl_ledger settle(struct reader *reader);

static inline bool is_kernel_address(uint64_t address)
{
	return address >> 48 == 0xffff && address < PERF_CONTEXT_MAX;
}

/* Runs a program from the PATH, as that user, to its end. */
pid_t run_as(uid_t user, const char *program, const char *argument);

#endif
