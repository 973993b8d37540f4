// SPDX-License-Identifier: GPL-2.0-only
/* What feeds top, on a mock capture: its order, its window and its memory. */
#include <dlfcn.h>
#include <malloc.h>
#include <string.h>

#include "unit.h"

#include "live/view.h"
#include "util/memory.h"

#define NR_RINGS	2
#define SURVIVOR	7	/* the one task that /proc would show */

static struct order rings[NR_RINGS];
static void (*between_rings)(void);
static uint64_t now, nr_lost, nr_lost_sideband;
static size_t nr_starts;
static struct feed feed;

/* The C library's own cannot see the sanitizer's heap. */
struct mallinfo2 mallinfo2(void)
{
	typedef size_t gauge(void);
	gauge *measure = dlsym(RTLD_DEFAULT, "__sanitizer_get_current_allocated_bytes");

	assert_non_null(measure);
	return (struct mallinfo2){ .uordblks = measure() };
}

static void add_name(struct order *ring, uint32_t pid, const char *name, uint64_t time)
{
	struct {
		struct perf_event_header header;
		uint32_t pid, tid;
		char name[16];
		uint32_t own_pid, own_tid;
		uint64_t time;
	} record = { { PERF_RECORD_COMM, 0, sizeof(record) }, pid, pid, "", pid, pid, time };

	snprintf(record.name, sizeof(record.name), "%s", name);
	order_add(ring, &record, sizeof(record));
}

static void add_sample(struct order *ring, uint32_t pid, uint64_t weight)
{
	struct {
		struct perf_event_header header;
		uint32_t pid, tid;
		uint64_t time, weight;
	} record = {
		{ PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, sizeof(record) },
		pid, pid, ++now, weight,
	};

	order_add(ring, &record, sizeof(record));
}

void capture_open(struct capture *capture)
{
	static struct perf_event_attr attr = {
		.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD,
		.sample_id_all = 1,
	};

	event_list_add(&capture->session.events, "cycles");
	capture->session.target.whole_cpus = true;
	capture->attrs = &attr;
}

void capture_add_existing(struct capture *capture, const struct sink *sink)
{
	add_name(sink->context, SURVIVOR, "survivor", 0);
}

void capture_start_over(struct capture *capture, const struct sink *sink)
{
	capture_add_existing(capture, sink);
	nr_starts++;
}

bool capture_drain(struct capture *capture, const struct sink *sink)
{
	for (struct order *ring = rings; ring < rings + NR_RINGS; ring++) {
		if (ring->backlog.size)
			sink->add(sink->context, ring->backlog.bytes, ring->backlog.size);
		order_drop(ring);
		if (between_rings)
			between_rings();
		between_rings = NULL;
	}
	return true;
}

uint64_t capture_lost_samples(const struct capture *capture)
{
	return nr_lost;
}

uint64_t capture_lost_sideband(const struct capture *capture)
{
	return nr_lost_sideband;
}

void capture_close(struct capture *capture)
{
	event_list_free(&capture->session.events);
}

void session_start(struct session *session)
{
}

uint64_t session_clock(void)
{
	return now;
}

struct pmuctl_value *session_read(const struct session *session)
{
	return allocate(1, sizeof(struct pmuctl_value));
}

static void ignore(const char *line)
{
}

static int open_feed(void **state)
{
	feed = (struct feed){ .window.length = WINDOW_MAX };
	nr_starts = 0;
	feed_open(&feed);
	return 0;
}

static int close_feed(void **state)
{
	feed_close(&feed);
	return 0;
}

static uint64_t weight_of(const char *command)
{
	struct view view = { .feed = &feed, .keys = { { SORT_COMM }, 1 }, .max_rows = 1 };

	snprintf(view.filter, sizeof(view.filter), "%s", command);
	view_update(&view);
	view_free(&view);
	return view.weight;
}

static void rename_and_migrate(void)
{
	add_name(&rings[0], SURVIVOR, "renamed", ++now);
	add_sample(&rings[1], SURVIVOR, 20);
}

static void a_sample_waits_for_side_band_that_just_missed_its_turn(void **state)
{
	add_sample(&rings[1], SURVIVOR, 1);
	between_rings = rename_and_migrate;
	feed_end_interval(&feed);
	assert_int_equal(weight_of("survivor"), 1);
	assert_int_equal(weight_of("renamed"), 20);
}

static void the_window_is_the_sum_of_five_intervals(void **state)
{
	for (unsigned int i = 0; i < 8; i++) {
		add_sample(&rings[i % NR_RINGS], SURVIVOR, 1U << i);
		nr_lost += i;
		feed_end_interval(&feed);
	}
	assert_int_equal(weight_of("survivor"), 8 + 16 + 32 + 64 + 128);
	assert_int_equal(window_tally(&feed.window).nr_lost, 3 + 4 + 5 + 6 + 7);
}

static void a_pause_keeps_the_window_and_drops_the_rest(void **state)
{
	add_sample(&rings[0], SURVIVOR, 1);
	feed_end_interval(&feed);
	for (int i = 0; i < 2; i++) {
		feed_pause(&feed, true);
		add_sample(&rings[0], SURVIVOR, 20);
		feed_end_interval(&feed);
		feed_pause(&feed, false);
		assert_int_equal(weight_of("survivor"), 1);
	}
	add_sample(&rings[0], SURVIVOR, 300);
	feed_end_interval(&feed);
	assert_int_equal(weight_of("survivor"), 300);
	feed_zero(&feed);
	assert_int_equal(weight_of(""), 0);
}

static void names_are_read_again_after_a_loss(void **state)
{
	add_name(&rings[0], SURVIVOR, "stale", ++now);
	nr_lost_sideband++;
	for (int i = 0; i <= WINDOW_MAX; i++) {
		add_sample(&rings[0], SURVIVOR, 1);
		feed_end_interval(&feed);
	}
	assert_int_equal(nr_starts, 1);
	assert_int_equal(weight_of("stale"), 0);
	assert_int_equal(weight_of("survivor"), 1);
}

/* To remember them all would take over 100 bytes for each. */
static void half_a_million_tasks_fit_in_32_mib(void **state)
{
	uint32_t pid = 100;

	for (int interval = 0; interval < 100; interval++) {
		for (int i = 0; i < 5000; i++)
			add_name(&rings[i % NR_RINGS], ++pid, "brief", ++now);
		add_sample(&rings[0], pid, 1);
		add_sample(&rings[1], SURVIVOR, 1);
		feed_end_interval(&feed);
		assert_int_equal(weight_of("survivor"), feed.window.nr);
		assert_int_equal(weight_of("brief"), feed.window.nr);
		assert_in_range(mallinfo2().uordblks, 1, 32 << 20);
	}
	assert_in_range(nr_starts, 2, 10);
}

#define FEED_TEST(name) cmocka_unit_test_setup_teardown(name, open_feed, close_feed)

int main(void)
{
	const struct CMUnitTest tests[] = {
		FEED_TEST(a_sample_waits_for_side_band_that_just_missed_its_turn),
		FEED_TEST(the_window_is_the_sum_of_five_intervals),
		FEED_TEST(a_pause_keeps_the_window_and_drops_the_rest),
		FEED_TEST(names_are_read_again_after_a_loss),
		FEED_TEST(half_a_million_tasks_fit_in_32_mib),
	};

	notice_divert(ignore);
	return RUN_TESTS(tests);
}
