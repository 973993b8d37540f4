/* SPDX-License-Identifier: MIT */
/* Decodes the records of all of a monitor's rings. */
#ifndef LIBPMUCTL_SAMPLES_H
#define LIBPMUCTL_SAMPLES_H

#include <libpmuctl.h>

#ifdef __cplusplus
extern "C" {
#endif

struct pmuctl_samples;

/* Expect new ones, and skip them. */
enum pmuctl_sample_kind {
	PMUCTL_KIND_SAMPLE		= 1,
	/* nr_lost samples, or records of side-band, met a full ring. */
	PMUCTL_KIND_LOST_SAMPLES	= 2,
	PMUCTL_KIND_LOST_SIDEBAND	= 3,
	/* At time, the event's samples paused on this CPU, or went on. */
	PMUCTL_KIND_THROTTLE		= 4,
	PMUCTL_KIND_UNTHROTTLE		= 5,
	/* Any other record, such as side-band. It is not decoded. */
	PMUCTL_KIND_OTHER		= 6,
};

#define PMUCTL_SAMPLE_IN_KERNEL	(1U << 0)

/* What its kind or the monitor's sample_fields do not have is zero. */
struct pmuctl_sample {
	uint32_t size;		/* the caller sets it */
	uint32_t kind;		/* enum pmuctl_sample_kind */
	uint32_t cpu;		/* always known */
	/*
	 * Its index. It is PMUCTL_NO_INDEX for a loss and for PMUCTL_KIND_OTHER, and also,
	 * without PMUCTL_SAMPLE_IDENTIFIER, if there are several events.
	 */
	int32_t event;
	uint64_t nr_lost;
	uint64_t time;
	uint64_t ip;
	uint64_t period;
	int32_t pid;
	int32_t tid;
	uint32_t flags;
	uint32_t registers_abi;	/* PERF_SAMPLE_REGS_ABI_* */

	/* These point into the ring, and last until the next call. */
	const void *record;		/* in perf's layout; NULL for a loss */
	const uint64_t *kernel_chain;	/* innermost first, with no markers */
	const uint64_t *user_chain;
	const uint64_t *registers;	/* one for each bit of user_registers */
	const void *stack;
	uint32_t nr_kernel_chain;
	uint32_t nr_user_chain;
	uint32_t nr_registers;
	uint32_t stack_size;
};

/*
 * config is what the monitor was configured with; -ENXIO means that it has no
 * rings. This becomes their one reader, for one thread at a time. The monitor
 * must outlive it.
 */
int pmuctl_samples_open(struct pmuctl_monitor *monitor, const struct pmuctl_config *config,
			struct pmuctl_samples **samples);
/* Takes NULL too. */
void pmuctl_samples_close(struct pmuctl_samples *samples);

/*
 * Returns 1, or 0 if the rings are empty; it never waits, so poll pmuctl_fd().
 * The CPUs take turns, and each one's records are in order. Once it gives 0 after
 * a stop, every loss has been told. -EBADMSG means that a record did not agree
 * with config, and was skipped.
 */
int pmuctl_samples_next(struct pmuctl_samples *samples, struct pmuctl_sample *sample);

#ifdef __cplusplus
}
#endif

#endif
