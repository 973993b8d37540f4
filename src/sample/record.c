// SPDX-License-Identifier: GPL-2.0-only
#include <linux/ktime.h>

#include "sample/emit.h"

/* What perf calls sample_id: the fields that end every other record. */
#define TRAILER_FIELDS	(PMUCTL_SAMPLE_TID | PMUCTL_SAMPLE_TIME | \
			 PMUCTL_SAMPLE_CPU | PMUCTL_SAMPLE_IDENTIFIER)

struct lost_body {
	u64 id;
	u64 nr_lost;
};

struct pmuctl_ids pmuctl_record_ids_in(struct pid_namespace *ns, struct task_struct *task)
{
	return (struct pmuctl_ids){ task_tgid_nr_ns(task, ns), task_pid_nr_ns(task, ns) };
}

/* Of a note's header and trailer. */
static size_t frame_size(const struct pmuctl_format *format)
{
	return (1 + hweight64(format->fields & TRAILER_FIELDS)) * sizeof(union pmuctl_word);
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

static void put_note(union pmuctl_word *at, size_t size, const struct pmuctl_site *site,
		     const struct pmuctl_note *note, u64 id)
{
	u64 fields = site->monitor->format.fields;
	union pmuctl_word *trailer = at + size / sizeof(*at) - hweight64(fields & TRAILER_FIELDS);
	char *name = (char *)(at + 1) + note->body_size;

	at->header = (struct perf_event_header){ note->type, note->misc, size };
	memcpy(at + 1, note->body, note->body_size);
	if (note->name)
		strscpy_pad(name, note->name, (char *)trailer - name);

	trailer = pmuctl_record_put_origin(trailer, fields, site, note->task,
					   ktime_get_mono_fast_ns());
	if (fields & PMUCTL_SAMPLE_IDENTIFIER)
		trailer->value = id;
}

/* Only if the next record fits too, or a full ring would fill with these. */
bool pmuctl_record_report_losses(struct pmuctl_site *site, struct pmuctl_stream *stream,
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

void pmuctl_record_count_loss(struct pmuctl_site *site, struct pmuctl_stream *stream)
{
	struct pmuctl_ring *ring = site->ring;

	stream->unreported_losses++;
	if (stream->id)
		WRITE_ONCE(ring->shared->lost_samples, ++ring->lost_samples);
	else
		WRITE_ONCE(ring->shared->lost_sideband, ++ring->lost_sideband);
	pmuctl_record_wake(site, ring);
}

void pmuctl_record_sideband(struct pmuctl_site *site, const struct pmuctl_note *note)
{
	size_t size = note_size(site, note);
	void *at = pmuctl_record_begin(site, &site->sideband, note->task, size);

	if (!at)
		return;
	put_note(at, size, site, note, 0);
	pmuctl_record_end(site, size);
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
		pmuctl_record_end(site, size);
	}
}
