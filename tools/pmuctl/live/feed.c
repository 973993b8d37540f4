// SPDX-License-Identifier: GPL-2.0-only
#include <malloc.h>
#include <stdlib.h>

#include "live/feed.h"
#include "measure/refusal.h"
#include "util/memory.h"

/* What dead tasks and their code may take, beyond as much again as the usual. */
#define SPARE_MEMORY (16UL << 20)

static void describe(struct feed *feed)
{
	const struct session *session = &feed->capture.session;

	feed->target = target_describe(&session->target);
	for (size_t i = 0; i < session->events.nr; i++) {
		char *name = event_list_describe(&session->events, i);

		records_add_event(&feed->events, &feed->capture.attrs[i], name);
		records_add_id(&feed->events, i + 1);
		free(name);
	}
}

static void begin_interval(struct feed *feed)
{
	feed->interval_began = session_clock();
	feed->lost_samples = capture_lost_samples(&feed->capture);
	feed->lost_sideband = capture_lost_sideband(&feed->capture);
}

static void begin_profile(struct feed *feed)
{
	feed->profile = allocate(1, sizeof(*feed->profile));
	profile_init(feed->profile, &feed->events, NULL, &feed->options);
	feed->names_are_doubtful = false;
	feed->usual_memory = 0;
}

static void end_profile(struct profile *profile)
{
	profile_free(profile);
	free(profile);
}

/*
 * A profile remembers every task and file that it has met, so it is replaced now
 * and then by one that knows only the present. The window keeps the old one
 * until it has something new to show.
 */
static void renew(struct feed *feed)
{
	const struct sink sink = { order_add, &feed->order };

	capture_drain(&feed->capture, &sink);
	order_drop(&feed->order);
	begin_interval(feed);
	if (feed->profile != feed->window.profile)
		end_profile(feed->profile);
	begin_profile(feed);
	capture_start_over(&feed->capture, &sink);
}

void feed_open(struct feed *feed)
{
	capture_open(&feed->capture);
	describe(feed);
	begin_profile(feed);
	feed->window.profile = feed->profile;
	capture_add_existing(&feed->capture, &(struct sink){ order_add, &feed->order });
	session_start(&feed->capture.session);
	begin_interval(feed);
}

void feed_drain(struct feed *feed)
{
	capture_drain(&feed->capture, &(struct sink){ order_add, &feed->order });
	if (feed->is_paused)
		order_drop(&feed->order);
	else
		order_pass_on(&feed->order, feed->profile);
}

static void explain_states(const struct feed *feed)
{
	const struct session *session = &feed->capture.session;
	struct pmuctl_value *values = session_read(session);

	for (size_t i = 0; i < feed->events.nr; i++) {
		const char *name = feed->events.events[i].name;

		if (values[i].state == PMUCTL_STATE_EVICTED)
			notice("%s was evicted, and lacks samples: " EVICTED_MESSAGE, name);
		else if (values[i].time_running < values[i].time_enabled)
			notice("%s has a counter for only part of the time; use fewer events at once, or pin it with :D",
			       name);
		if (values[i].state == PMUCTL_STATE_SPOILED)
			notice("the samples of %s are spoiled: " SPOILED_MESSAGE, name);
		if (values[i].state == PMUCTL_STATE_INCOMPLETE)
			notice_incomplete(session->target.whole_cpus);
	}
	free(values);
}

static void explain_gaps(const struct feed *feed, const struct tally *tally)
{
	explain_states(feed);
	if (tally->nr_lost)
		notice("a full ring lost samples, so the shares may be skewed; raise -m, or sample less often");
	if (tally->nr_throttles)
		notice("sampling was throttled to spare the CPU, so the shares may be skewed; sample less often");
	if (feed->names_are_doubtful)
		notice("a full ring lost records of names and mappings, so names may be wrong for a few updates; raise -m");
}

static bool is_due_for_renewal(struct feed *feed)
{
	struct mallinfo2 heap = mallinfo2();
	size_t memory = heap.uordblks + heap.hblkhd;

	if (feed->window.nr < feed->window.length)
		return false;
	if (!feed->usual_memory)
		feed->usual_memory = memory;
	return feed->names_are_doubtful || memory > 2 * feed->usual_memory + SPARE_MEMORY;
}

void feed_end_interval(struct feed *feed)
{
	struct window *window = &feed->window;
	uint64_t began = feed->interval_began, lost_sideband = feed->lost_sideband;
	uint64_t lost_samples = feed->lost_samples;
	struct tally tally;

	if (feed->is_paused)
		return;
	/* The second round passes on what the first has found. */
	begin_interval(feed);
	feed_drain(feed);
	feed_drain(feed);
	tally = (struct tally){
		.duration = feed->interval_began - began,
		.nr_lost = feed->lost_samples - lost_samples,
		.nr_throttles = feed->profile->nr_throttles,
	};
	feed->names_are_doubtful |= feed->lost_sideband != lost_sideband;
	explain_gaps(feed, &tally);

	if (window->profile != feed->profile) {
		window_clear(window);
		end_profile(window->profile);
		window->profile = feed->profile;
	}
	window_add(window, &tally);
	profile_clear(feed->profile);
	frames_forget_jits(&feed->profile->frames);
	if (is_due_for_renewal(feed))
		renew(feed);
}

void feed_pause(struct feed *feed, bool pause)
{
	feed->is_paused = pause;
	if (!pause)
		renew(feed);
}

void feed_zero(struct feed *feed)
{
	window_clear(&feed->window);
	feed_pause(feed, false);
}

void feed_close(struct feed *feed)
{
	capture_close(&feed->capture);
	window_clear(&feed->window);
	if (feed->profile != feed->window.profile)
		end_profile(feed->profile);
	end_profile(feed->window.profile);
	order_drop(&feed->order);
	records_free_events(&feed->events);
	free(feed->target);
}
