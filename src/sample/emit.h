/* SPDX-License-Identifier: GPL-2.0-only */
/* The part of record.c that each sample runs. It is inline, for the overflow's handler. */
#ifndef PMUCTL_EMIT_H
#define PMUCTL_EMIT_H

#include <linux/pid_namespace.h>

#include "count/monitor.h"
#include "count/site.h"
#include "sample/record.h"
#include "sample/stack.h"

/* Every field of a trailer is one word, as are the first ones of a sample. */
union pmuctl_word {
	u64 value;
	struct perf_event_header header;
	struct pmuctl_ids ids;
	u32 cpu[2];
};

struct pmuctl_ids pmuctl_record_ids_in(struct pid_namespace *ns, struct task_struct *task);
bool pmuctl_record_report_losses(struct pmuctl_site *site, struct pmuctl_stream *stream,
				 struct task_struct *task, size_t next_size);
void pmuctl_record_count_loss(struct pmuctl_site *site, struct pmuctl_stream *stream);

static inline struct pmuctl_ids pmuctl_record_ids(const struct pmuctl_site *site,
						  struct task_struct *task)
{
	struct pid_namespace *ns = site->monitor->opener.pid_ns;

	/* A task runs on for a moment after it has given up its ids. */
	if (unlikely(!pid_alive(task)))
		return (struct pmuctl_ids){ -1, -1 };
	if (unlikely(ns != &init_pid_ns))
		return pmuctl_record_ids_in(ns, task);
	return (struct pmuctl_ids){ task->tgid, task->pid };
}

/* Samples and trailers have these three in the same order. */
static inline union pmuctl_word *pmuctl_record_put_origin(union pmuctl_word *at, u64 fields,
							  const struct pmuctl_site *site,
							  struct task_struct *task, u64 time)
{
	if (fields & PMUCTL_SAMPLE_TID)
		at++->ids = pmuctl_record_ids(site, task);
	if (fields & PMUCTL_SAMPLE_TIME)
		at++->value = time;
	if (fields & PMUCTL_SAMPLE_CPU)
		*at++ = (union pmuctl_word){ .cpu = { site->cpu, 0 } };
	return at;
}

static inline void pmuctl_record_wake(struct pmuctl_site *site, struct pmuctl_ring *ring)
{
	if (pmuctl_ring_should_wake(ring))
		pmuctl_monitor_wake(site->monitor);
}

static inline void *pmuctl_record_begin(struct pmuctl_site *site, struct pmuctl_stream *stream,
					struct task_struct *task, size_t size)
{
	void *at = NULL;

	if (likely(!stream->unreported_losses) ||
	    pmuctl_record_report_losses(site, stream, task, size))
		at = pmuctl_ring_reserve(site->ring, size);
	if (unlikely(!at))
		pmuctl_record_count_loss(site, stream);
	return at;
}

static inline void pmuctl_record_end(struct pmuctl_site *site, size_t size)
{
	struct pmuctl_ring *ring = site->ring;

	pmuctl_ring_commit(ring, size);
	pmuctl_record_wake(site, ring);
}

/*
 * Returns its size, or 0 if it is lost. It is written in place, and its size is
 * known only then: it needs room for the largest.
 */
static inline size_t pmuctl_record_sample(struct pmuctl_site *site, struct pmuctl_stream *stream,
					  struct task_struct *task,
					  const struct pmuctl_place *place, u64 weight, u64 time)
{
	u16 mode = place->in_user ? PERF_RECORD_MISC_USER : PERF_RECORD_MISC_KERNEL;
	const struct pmuctl_format *format = &site->monitor->format;
	size_t size = format->largest;
	union pmuctl_word *at, *first = pmuctl_record_begin(site, stream, task, size);
	u64 fields = format->fields;

	if (unlikely(!first))
		return 0;

	at = first + 1;
	if (fields & PMUCTL_SAMPLE_IDENTIFIER)
		at++->value = stream->id;
	if (fields & PMUCTL_SAMPLE_IP)
		at++->value = place->ip;
	at = pmuctl_record_put_origin(at, fields, site, task, time);
	if (fields & PMUCTL_SAMPLE_PERIOD)
		at++->value = weight;
	if (fields & PMUCTL_STACK_FIELDS)
		size = (void *)pmuctl_stack_put(&at->value, (void *)first + size, format, task,
						place) - (void *)first;
	first->header = (struct perf_event_header){ PERF_RECORD_SAMPLE, mode, size };

	pmuctl_record_end(site, size);
	return size;
}

#endif
