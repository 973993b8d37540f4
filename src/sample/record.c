// SPDX-License-Identifier: GPL-2.0-only
#include <linux/pid_namespace.h>
#include <linux/timekeeping.h>

#include "count/monitor.h"
#include "count/site.h"
#include "sample/record.h"
#include "sample/stack.h"

/* What perf calls sample_id: the fields that end every other record. */
#define TRAILER_FIELDS	(PMUCTL_SAMPLE_TID | PMUCTL_SAMPLE_TIME | \
			 PMUCTL_SAMPLE_CPU | PMUCTL_SAMPLE_IDENTIFIER)

struct lost_body {
	u64 id;
	u64 nr_lost;
};

/* Every field of a trailer is one word, as are the first ones of a sample. */
union word {
	u64 value;
	struct perf_event_header header;
	struct pmuctl_ids ids;
	u32 cpu[2];
};

static noinline struct pmuctl_ids ids_in(struct pid_namespace *ns, struct task_struct *task)
{
	return (struct pmuctl_ids){ task_tgid_nr_ns(task, ns), task_pid_nr_ns(task, ns) };
}

struct pmuctl_ids pmuctl_record_ids(const struct pmuctl_site *site,
				    struct task_struct *task)
{
	struct pid_namespace *ns = site->monitor->opener.pid_ns;

	/* A task runs on for a moment after it has given up its ids. */
	if (unlikely(!pid_alive(task)))
		return (struct pmuctl_ids){ -1, -1 };
	return ns == &init_pid_ns ? (struct pmuctl_ids){ task->tgid, task->pid } : ids_in(ns, task);
}

/* Samples and trailers have these three in the same order. */
static union word *put_origin(union word *at, u64 fields, const struct pmuctl_site *site,
			      struct task_struct *task, u64 time)
{
	if (fields & PMUCTL_SAMPLE_TID)
		at++->ids = pmuctl_record_ids(site, task);
	if (fields & PMUCTL_SAMPLE_TIME)
		at++->value = time;
	if (fields & PMUCTL_SAMPLE_CPU)
		*at++ = (union word){ .cpu = { site->cpu, 0 } };
	return at;
}

/* Of a note's header and trailer. */
static size_t frame_size(const struct pmuctl_format *format)
{
	return (1 + hweight64(format->fields & TRAILER_FIELDS)) * sizeof(union word);
}

static size_t note_size(const struct pmuctl_site *site, const struct pmuctl_note *note)
{
	return frame_size(&site->monitor->format) + note->body_size +
	       (note->name ? ALIGN(strlen(note->name) + 1, 8) : 0);
}

size_t pmuctl_record_room(const struct pmuctl_format *format)
{
	return frame_size(format) + sizeof(struct lost_body) + format->largest;
}

static void put_note(union word *at, size_t size, const struct pmuctl_site *site,
		     const struct pmuctl_note *note, u64 id)
{
	u64 fields = site->monitor->format.fields;
	union word *trailer = at + size / sizeof(*at) - hweight64(fields & TRAILER_FIELDS);
	char *name = (char *)(at + 1) + note->body_size;

	at->header = (struct perf_event_header){ note->type, note->misc, size };
	memcpy(at + 1, note->body, note->body_size);
	if (note->name)
		strscpy_pad(name, note->name, (char *)trailer - name);

	trailer = put_origin(trailer, fields, site, note->task, ktime_get_mono_fast_ns());
	if (fields & PMUCTL_SAMPLE_IDENTIFIER)
		trailer->value = id;
}

/* Only if the next record fits too, or a full ring would fill with these. */
static noinline bool report_losses(struct pmuctl_site *site, struct pmuctl_stream *stream,
				   struct task_struct *task, size_t next_size)
{
	struct lost_body body = { stream->id, stream->unreported_losses };
	struct pmuctl_note note = {
		.type = PERF_RECORD_LOST,
		.task = task,
		.body = &body,
		.body_size = sizeof(body),
	};
	size_t size = note_size(site, &note);
	void *at = pmuctl_ring_reserve(site->ring, size + next_size);

	if (!at)
		return false;
	put_note(at, size, site, &note, stream->id);
	pmuctl_ring_commit(site->ring, size);
	stream->unreported_losses = 0;
	return true;
}

static void wake_reader(struct pmuctl_site *site)
{
	if (pmuctl_ring_should_wake(site->ring))
		pmuctl_monitor_wake(site->monitor);
}

static noinline void count_loss(struct pmuctl_site *site, struct pmuctl_stream *stream)
{
	struct pmuctl_ring *ring = site->ring;

	stream->unreported_losses++;
	if (stream->id)
		WRITE_ONCE(ring->shared->lost_samples, ++ring->lost_samples);
	else
		WRITE_ONCE(ring->shared->lost_sideband, ++ring->lost_sideband);
	wake_reader(site);
}

static void *begin_record(struct pmuctl_site *site, struct pmuctl_stream *stream,
			  struct task_struct *task, size_t size)
{
	void *at = NULL;

	if (likely(!stream->unreported_losses) || report_losses(site, stream, task, size))
		at = pmuctl_ring_reserve(site->ring, size);
	if (unlikely(!at))
		count_loss(site, stream);
	return at;
}

static void end_record(struct pmuctl_site *site, size_t size)
{
	pmuctl_ring_commit(site->ring, size);
	wake_reader(site);
}

/* It is written in place, and its size is known only then: it needs room for the largest. */
__flatten size_t pmuctl_record_sample(struct pmuctl_site *site, struct pmuctl_stream *stream,
				      struct task_struct *task, const struct pmuctl_place *place,
				      u64 weight, u64 time)
{
	u16 mode = place->in_user ? PERF_RECORD_MISC_USER : PERF_RECORD_MISC_KERNEL;
	const struct pmuctl_format *format = &site->monitor->format;
	size_t size = format->largest;
	union word *at, *first = begin_record(site, stream, task, size);
	u64 fields = format->fields;

	if (unlikely(!first))
		return 0;

	at = first + 1;
	if (fields & PMUCTL_SAMPLE_IDENTIFIER)
		at++->value = stream->id;
	if (fields & PMUCTL_SAMPLE_IP)
		at++->value = place->ip;
	at = put_origin(at, fields, site, task, time);
	if (fields & PMUCTL_SAMPLE_PERIOD)
		at++->value = weight;
	if (fields & PMUCTL_STACK_FIELDS)
		size = (void *)pmuctl_stack_put(&at->value, (void *)first + size, format, task,
						place) - (void *)first;
	first->header = (struct perf_event_header){ PERF_RECORD_SAMPLE, mode, size };

	end_record(site, size);
	return size;
}

void pmuctl_record_sideband(struct pmuctl_site *site, const struct pmuctl_note *note)
{
	size_t size = note_size(site, note);
	void *at = begin_record(site, &site->sideband, note->task, size);

	if (!at)
		return;
	put_note(at, size, site, note, 0);
	end_record(site, size);
	if (note->type == PERF_RECORD_MMAP2 && site->monitor->wakes_on_map &&
	    pmuctl_ring_urge(site->ring))
		pmuctl_monitor_wake(site->monitor);
}

/* If it does not fit, it is no loss: the ledger has the same facts. */
void pmuctl_record_throttle(struct pmuctl_site *site, struct pmuctl_stream *stream,
			    struct task_struct *task, u32 type)
{
	u64 body[] = { ktime_get_mono_fast_ns(), stream->id, stream->id };
	struct pmuctl_note note = {
		.type = type,
		.task = task,
		.body = body,
		.body_size = sizeof(body),
	};
	size_t size = note_size(site, &note);
	void *at = pmuctl_ring_reserve(site->ring, size);

	if (at) {
		put_note(at, size, site, &note, stream->id);
		end_record(site, size);
	}
}
