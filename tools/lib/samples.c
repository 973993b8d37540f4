// SPDX-License-Identifier: MIT
/* Goes round a monitor's rings. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "decode.h"
#include "internal.h"

#define FIRST_SIZE (offsetof(struct pmuctl_sample, stack_size) + sizeof(uint32_t))

struct source {
	struct pmuctl_ring *ring;
	uint32_t cpu;
	uint64_t lost_samples;	/* that the caller has been told of */
	uint64_t lost_sideband;
};

struct pmuctl_samples {
	struct pmuctl_layout layout;

	/* A ring's turn lasts for the records that it had at first, so none is starved. */
	uint32_t turn;
	bool is_in_turn;
	const char *records;
	size_t size_left;
	size_t size_lent;	/* of the record that the caller has */

	uint32_t nr_sources;
	struct source sources[];
};

static int open_sources(struct pmuctl_samples *samples, struct pmuctl_monitor *monitor)
{
	for (uint32_t cpu = 0; cpu < monitor->nr_cpus; cpu++) {
		struct source *source = &samples->sources[samples->nr_sources];
		int err = pmuctl_ring_open(monitor, cpu, &source->ring);

		if (err == -ENXIO)
			continue;
		if (err)
			return err;
		source->cpu = cpu;
		samples->nr_sources++;
	}
	return samples->nr_sources ? 0 : -ENXIO;
}

int pmuctl_samples_open(struct pmuctl_monitor *monitor, const struct pmuctl_config *config,
			struct pmuctl_samples **samples)
{
	struct pmuctl_config known = {};
	struct pmuctl_samples *opened;
	int err;

	if (!monitor->ring_pages)
		return -ENXIO;
	opened = calloc(1, sizeof(*opened) + monitor->nr_cpus * sizeof(*opened->sources));
	if (!opened)
		return -ENOMEM;
	memcpy(&known, config, MIN(config->size, sizeof(known)));
	opened->layout = (struct pmuctl_layout){
		.fields = known.sample_fields,
		.nr_registers = __builtin_popcountll(known.user_registers),
		.nr_events = known.nr_events,
	};
	err = open_sources(opened, monitor);
	if (err) {
		pmuctl_samples_close(opened);
		return err;
	}
	*samples = opened;
	return 0;
}

static void take_back(struct pmuctl_samples *samples)
{
	if (samples->size_lent)
		pmuctl_ring_consume(samples->sources[samples->turn].ring, samples->size_lent);
	samples->size_lent = 0;
}

void pmuctl_samples_close(struct pmuctl_samples *samples)
{
	if (!samples)
		return;
	take_back(samples);
	for (uint32_t i = 0; i < samples->nr_sources; i++)
		pmuctl_ring_close(samples->sources[i].ring);
	free(samples);
}

/* LOST records are passed over: the last losses never get one, so the ring's counts tell. */
static const struct perf_event_header *next_record(struct pmuctl_samples *samples)
{
	const struct perf_event_header *record;

	do {
		take_back(samples);
		if (!samples->size_left)
			return NULL;
		record = (const void *)samples->records;
		samples->size_lent = record->size;
		samples->records += record->size;
		samples->size_left -= record->size;
	} while (record->type == PERF_RECORD_LOST);
	return record;
}

static bool tell_loss(struct pmuctl_sample *sample, enum pmuctl_sample_kind kind, uint64_t lost,
		      uint64_t *told)
{
	if (lost == *told)
		return false;
	sample->kind = kind;
	sample->nr_lost = lost - *told;
	*told = lost;
	return true;
}

static int next_of_turn(struct pmuctl_samples *samples, struct pmuctl_sample *sample)
{
	const struct perf_event_header *record = next_record(samples);
	struct source *source = &samples->sources[samples->turn];

	sample->cpu = source->cpu;
	if (record)
		return pmuctl_decode(&samples->layout, record, sample) ?: 1;
	return tell_loss(sample, PMUCTL_KIND_LOST_SAMPLES, pmuctl_ring_lost_samples(source->ring),
			 &source->lost_samples) ||
	       tell_loss(sample, PMUCTL_KIND_LOST_SIDEBAND, pmuctl_ring_lost_sideband(source->ring),
			 &source->lost_sideband);
}

static void begin_turn(struct pmuctl_samples *samples)
{
	const void *records;

	samples->turn = (samples->turn + 1) % samples->nr_sources;
	samples->size_left = pmuctl_ring_peek(samples->sources[samples->turn].ring, &records);
	samples->records = records;
}

int pmuctl_samples_next(struct pmuctl_samples *samples, struct pmuctl_sample *sample)
{
	struct pmuctl_sample next = { .size = sample->size, .event = PMUCTL_NO_INDEX };
	int result;

	if (sample->size < FIRST_SIZE)
		return -EINVAL;
	result = samples->is_in_turn ? next_of_turn(samples, &next) : 0;
	for (uint32_t i = 0; !result && i < samples->nr_sources; i++) {
		begin_turn(samples);
		result = next_of_turn(samples, &next);
	}
	samples->is_in_turn = result;
	if (result > 0) {
		memset(sample, 0, next.size);
		memcpy(sample, &next, MIN(next.size, sizeof(next)));
	}
	return result;
}
