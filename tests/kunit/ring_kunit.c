// SPDX-License-Identifier: GPL-2.0-only
#include "sample/ring.h"
#include "suite.h"

KUNIT_DEFINE_ACTION_WRAPPER(destroy_ring, pmuctl_ring_destroy, struct pmuctl_ring *);

static struct pmuctl_ring *make_ring(struct kunit *test, u32 pages, u32 watermark)
{
	struct pmuctl_ring *ring = pmuctl_ring_create(pages, watermark, NUMA_NO_NODE);

	KUNIT_ASSERT_NOT_NULL(test, ring);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, destroy_ring, ring), 0);
	return ring;
}

static bool put(struct pmuctl_ring *ring, u8 byte, size_t size)
{
	void *at = pmuctl_ring_reserve(ring, size);

	if (at) {
		memset(at, byte, size);
		pmuctl_ring_commit(ring, size);
	}
	return at;
}

static void a_new_ring_is_empty_and_clean(struct kunit *test)
{
	struct pmuctl_ring *ring = make_ring(test, 2, 0);

	KUNIT_EXPECT_EQ(test, ring->shared->data_offset, PAGE_SIZE);
	KUNIT_EXPECT_EQ(test, ring->shared->data_size, 2 * PAGE_SIZE);
	KUNIT_EXPECT_EQ(test, ring->shared->head | ring->shared->tail, 0);
	KUNIT_EXPECT_NULL(test, memchr_inv(ring->shared + 1, 0,
					   5 * PAGE_SIZE - sizeof(*ring->shared)));
}

static void it_fills_to_the_last_byte(struct kunit *test)
{
	struct pmuctl_ring *ring = make_ring(test, 1, 0);

	KUNIT_EXPECT_FALSE(test, put(ring, 1, PAGE_SIZE + 8));
	KUNIT_EXPECT_TRUE(test, put(ring, 1, PAGE_SIZE - 8));
	KUNIT_EXPECT_FALSE(test, put(ring, 2, 16));
	KUNIT_EXPECT_TRUE(test, put(ring, 2, 8));
	KUNIT_EXPECT_FALSE(test, put(ring, 3, 8));
	ring->shared->tail = 8;
	KUNIT_EXPECT_TRUE(test, put(ring, 3, 8));
	KUNIT_EXPECT_EQ(test, ring->shared->head, PAGE_SIZE + 8);
}

/* A record of n words is filled with the byte n. */
static void records_come_out_whole_across_wraps(struct kunit *test)
{
	struct pmuctl_ring *ring = make_ring(test, 1, 0);
	struct pmuctl_ring_page *shared = ring->shared;
	struct rnd_state random;

	prandom_seed_state(&random, SEED);
	for (int round = 0; round < 5000; round++) {
		u8 words = 1 + prandom_u32_state(&random) % 100;
		bool fits = shared->head - shared->tail + 8 * words <= PAGE_SIZE;
		u8 *oldest = ring->data + shared->tail % PAGE_SIZE;

		KUNIT_ASSERT_EQ(test, put(ring, words, 8 * words), fits);
		if (prandom_u32_state(&random) % 4) {
			KUNIT_ASSERT_NULL(test, memchr_inv(oldest, *oldest, 8 * *oldest));
			shared->tail += 8 * *oldest;
		}
	}
	KUNIT_EXPECT_GT(test, shared->head, 100 * PAGE_SIZE);
}

static void the_reader_cannot_steer_a_write(struct kunit *test)
{
	static const u64 tails[] = { 72, U64_MAX / 2, 64 - PAGE_SIZE - 8 };
	struct pmuctl_ring *ring = make_ring(test, 1, 0);

	put(ring, 1, 64);
	memset(ring->shared, 0xff, PAGE_SIZE);
	for (int i = 0; i < ARRAY_SIZE(tails); i++) {
		ring->shared->tail = tails[i];
		KUNIT_EXPECT_NULL(test, pmuctl_ring_reserve(ring, 8));
	}
	ring->shared->tail = 0;
	KUNIT_EXPECT_PTR_EQ(test, pmuctl_ring_reserve(ring, 8), ring->data + 64);
}

static void a_poll_earns_one_wake(struct kunit *test)
{
	struct pmuctl_ring *ring = make_ring(test, 1, 128);

	KUNIT_EXPECT_FALSE(test, pmuctl_ring_poll(ring));
	put(ring, 1, 120);
	KUNIT_EXPECT_FALSE(test, pmuctl_ring_should_wake(ring));
	put(ring, 1, 8);
	KUNIT_EXPECT_TRUE(test, pmuctl_ring_should_wake(ring));
	KUNIT_EXPECT_FALSE(test, pmuctl_ring_should_wake(ring));
	KUNIT_EXPECT_TRUE(test, pmuctl_ring_poll(ring));
	KUNIT_EXPECT_TRUE(test, pmuctl_ring_should_wake(ring));
}

static struct kunit_case cases[] = {
	KUNIT_CASE(a_new_ring_is_empty_and_clean),
	KUNIT_CASE(it_fills_to_the_last_byte),
	KUNIT_CASE(records_come_out_whole_across_wraps),
	KUNIT_CASE(the_reader_cannot_steer_a_write),
	KUNIT_CASE(a_poll_earns_one_wake),
	{}
};

PMUCTL_SUITE("ring", cases);
