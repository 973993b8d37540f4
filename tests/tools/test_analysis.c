// SPDX-License-Identifier: GPL-2.0-only
/* The reader's own structures, against plain models of them. */
#include <stdio.h>

#include "analysis/maps.h"
#include "analysis/replay.h"
#include "unit.h"
#include "util/pool.h"

#define NR_PAGES	64
#define NR_RINGS		7
#define NR_RECORDS	5000

struct timed {
	struct perf_event_header header;
	uint64_t position;
	uint64_t time;
};

struct order {
	struct timed latest;
	size_t nr;
};

static void check_order(const struct record *record, void *context)
{
	struct order *order = context;

	assert_true(record->time > order->latest.time ||
		    (record->time == order->latest.time && record->ip > order->latest.position));
	order->latest = (struct timed){ .position = record->ip, .time = record->time };
	order->nr++;
}

/* Batches of any length, from CPUs that lag by any amount, with many equal times. */
static void records_come_by_time_and_then_by_position(void **state)
{
	struct perf_event_attr attr = {
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TIME, .sample_id_all = 1,
	};
	static struct timed records[NR_RECORDS];
	struct recorded_events events = {};
	unsigned int seed = SEED;

	records_add_event(&events, &attr, "cycles");
	for (int longest = 1; longest <= 1000; longest *= 10) {
		uint64_t clocks[NR_RINGS] = {};
		struct order order = {};
		int cpu = 0;

		for (size_t i = 0; i < NR_RECORDS; i++) {
			cpu = rand_r(&seed) % longest ? cpu : rand_r(&seed) % NR_RINGS;
			clocks[cpu] += rand_r(&seed) % 3;
			records[i] = (struct timed){
				{ PERF_RECORD_SAMPLE, 0, sizeof(*records) }, i + 1, clocks[cpu]
			};
		}
		replay_bytes(&events, records, sizeof(records), check_order, &order);
		assert_int_equal(order.nr, NR_RECORDS);
	}
	records_free_events(&events);
}

static void a_pool_tells_keys_apart_by_bytes_and_by_size(void **state)
{
	struct pool pool = { sizeof(uint64_t) };
	uint64_t counts[20][20] = {};
	unsigned int seed = SEED;

	for (int round = 0; round < 5000; round++) {
		size_t size = 1 + rand_r(&seed) % 20, marked = rand_r(&seed) % size;
		char key[20] = {};
		uint64_t *count;

		/* With no mark, keys differ only in their sizes. */
		key[marked] = (char)(marked > 0);
		count = pool_get(&pool, key, size);
		assert_int_equal((*count)++, counts[size - 1][marked]++);
		assert_ptr_equal(pool_find(&pool, key, size), count);
	}
	assert_null(pool_find(&pool, "absent", 6));
	pool_free(&pool);
}

static void maps_replace_what_they_overlap(void **state)
{
	uint64_t offsets[NR_PAGES] = {};
	unsigned int seed = SEED;
	struct maps maps = {};

	for (uint64_t round = 1; round <= 1000; round++) {
		struct map map = { .start = rand_r(&seed) % (NR_PAGES - 8), .offset = 100 * round };

		map.end = map.start + rand_r(&seed) % 9;
		maps_insert(&maps, &map);
		for (uint64_t at = map.start; at < map.end; at++)
			offsets[at] = map.offset + at - map.start;
		for (uint64_t at = 0; at < NR_PAGES; at++) {
			const struct map *found = maps_find(&maps, at);

			assert_int_equal(found ? found->offset + at - found->start : 0,
					 offsets[at]);
		}
	}
	maps_clear(&maps);
}

static void a_copy_of_maps_goes_its_own_way(void **state)
{
	struct maps parent = {}, child = {}, grandchild = {};

	maps_insert(&parent, &(struct map){ 10, 20, 100 });
	maps_copy(&child, &parent);
	maps_copy(&grandchild, &child);
	maps_insert(&child, &(struct map){ 10, 15, 200 });
	assert_int_equal(maps_find(&parent, 12)->offset, 100);
	maps_clear(&parent);
	assert_int_equal(maps_find(&child, 12)->offset, 200);
	assert_int_equal(maps_find(&child, 17)->offset, 105);
	assert_int_equal(maps_find(&grandchild, 12)->offset, 100);
	maps_clear(&child);
	maps_clear(&grandchild);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(records_come_by_time_and_then_by_position),
		cmocka_unit_test(a_pool_tells_keys_apart_by_bytes_and_by_size),
		cmocka_unit_test(maps_replace_what_they_overlap),
		cmocka_unit_test(a_copy_of_maps_goes_its_own_way),
	};

	return RUN_TESTS(tests);
}
