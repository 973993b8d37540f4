/* SPDX-License-Identifier: MIT */
/*
 * A thin wrapper of /dev/pmuctl. <pmuctl.h> describes the structures, and what
 * each command does.
 *
 * A function that returns int gives a negative errno on failure. Nothing is
 * global, and a monitor may be shared by threads once it is configured. A ring
 * has one reader.
 */
#ifndef LIBPMUCTL_H
#define LIBPMUCTL_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include <pmuctl.h>

#ifdef __cplusplus
extern "C" {
#endif

struct pmuctl_monitor;
struct pmuctl_ring;

/*
 * Besides the errors of open(2), -ENOTTY means that the device belongs to
 * another driver, and -EPROTO that the module has another ABI version.
 */
int pmuctl_open(struct pmuctl_monitor **monitor);
/* Takes NULL too. The hardware is given back once the rings are closed. */
void pmuctl_close(struct pmuctl_monitor *monitor);
/* For poll(2). It is closed on exec. */
int pmuctl_fd(const struct pmuctl_monitor *monitor);

/* The caller sets the size field of these four arguments. */
int pmuctl_get_info(struct pmuctl_monitor *monitor, struct pmuctl_info *info);
int pmuctl_get_pmu(struct pmuctl_monitor *monitor, struct pmuctl_pmu_info *pmu);
int pmuctl_get_event(struct pmuctl_monitor *monitor, struct pmuctl_event_info *event);
int pmuctl_configure(struct pmuctl_monitor *monitor, struct pmuctl_config *config);

/*
 * flags are PMUCTL_TASK_*. The library supplies the proof that an unprivileged
 * monitor needs. refusal may be NULL.
 */
int pmuctl_attach_tasks(struct pmuctl_monitor *monitor, const pid_t *pids,
			uint32_t nr_pids, uint32_t flags,
			struct pmuctl_refusal *refusal);

int pmuctl_start(struct pmuctl_monitor *monitor);
int pmuctl_stop(struct pmuctl_monitor *monitor);
int pmuctl_reset(struct pmuctl_monitor *monitor);

/* These return the number of rows. size is that of one element. */
int pmuctl_read_values(struct pmuctl_monitor *monitor, enum pmuctl_rows rows,
		       struct pmuctl_value *values, uint32_t nr, uint32_t size);
int pmuctl_read_ledgers(struct pmuctl_monitor *monitor,
			struct pmuctl_ledger *ledgers, uint32_t nr, uint32_t size);

/* Whose the rows of PMUCTL_ROWS_BY_TASK are. Returns their number, which may be above nr. */
int pmuctl_read_tasks(struct pmuctl_monitor *monitor, struct pmuctl_task_info *tasks,
		      uint32_t nr, uint32_t size);

/*
 * The same for some of the monitor's CPUs. cpus is a set of cpus_size bytes, as
 * <pmuctl.h> lays it out, or NULL for all.
 */
int pmuctl_start_cpus(struct pmuctl_monitor *monitor, const void *cpus, uint32_t cpus_size);
int pmuctl_stop_cpus(struct pmuctl_monitor *monitor, const void *cpus, uint32_t cpus_size);
int pmuctl_reset_cpus(struct pmuctl_monitor *monitor, const void *cpus, uint32_t cpus_size);
int pmuctl_read_cpus(struct pmuctl_monitor *monitor, const void *cpus, uint32_t cpus_size,
		     enum pmuctl_rows rows, struct pmuctl_value *values, uint32_t nr,
		     uint32_t size);

/*
 * To start, stop, reset or read values, move the calling thread to each CPU in
 * turn instead of interrupting it, and then restore the thread's mask. CPUs that
 * it may not run on still get their IPI, as do isolated ones unless it is
 * confined to them.
 * After an error, the command may have reached only some CPUs.
 */
#define PMUCTL_OPTION_AFFINITY	(1U << 0)

/* Replaces the options; an unknown one gives -EINVAL. No other thread may be in a call. */
int pmuctl_set_options(struct pmuctl_monitor *monitor, uint32_t options);

/* A phrase in English; never NULL. */
const char *pmuctl_reason_text(uint32_t reason);

/* -ENXIO means that the CPU has no ring. */
int pmuctl_ring_open(struct pmuctl_monitor *monitor, uint32_t cpu,
		     struct pmuctl_ring **ring);
/* Takes NULL too. */
void pmuctl_ring_close(struct pmuctl_ring *ring);
/* Returns the size of the unread records, which are whole and contiguous. */
size_t pmuctl_ring_peek(const struct pmuctl_ring *ring, const void **records);
/* Hands that many of the peeked bytes back to the module. */
void pmuctl_ring_consume(struct pmuctl_ring *ring, size_t size);
uint64_t pmuctl_ring_lost_samples(const struct pmuctl_ring *ring);
uint64_t pmuctl_ring_lost_sideband(const struct pmuctl_ring *ring);

#ifdef __cplusplus
}
#endif

#endif
