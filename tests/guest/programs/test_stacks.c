// SPDX-License-Identifier: GPL-2.0-only
/* What chains, registers and stack copies hold. Each test runs for cycles, and for cpu-clock. */
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "stand.h"

#define PAGE		4096UL
#define PERIOD		200003
#define TURNS		20000
#define ENOUGH		10
#define MOST_ROUNDS	2000
/* No code is there, which a chain does not mind. */
#define CALLER(n)	(0x10000UL + 4UL * (n))
#define ADDRESS(p)	((uint64_t)(uintptr_t)(p))

#ifdef __aarch64__
#define MARKED		0xffdfffb
#else
#define MARKED		0x3f0037
#endif

static struct pmuctl_event event;
/* A stack, between two pages that cannot be read. */
static struct frame *bottom, *top;
static uint64_t returns[3];

/* Where stand() is to stand. */
static const void *fp, *sp;

static void stand_there(void)
{
	stand(fp, sp, TURNS);
}

static bool is_standing(const struct sample *sample)
{
	return sample->ip >= ADDRESS(stand_loop) && sample->ip < ADDRESS(stand_loop_end);
}

/* Works until there is a sample that is wanted. */
static struct sample await_sample(struct reader *reader, void (*work)(void),
				  bool (*is_wanted)(const struct sample *sample))
{
	struct sample sample;

	for (int round = 0;; round++) {
		assert_true(round < MOST_ROUNDS);
		pmuctl_stop(reader->monitor);
		while (next_sample(reader, &sample)) {
			if (is_wanted(&sample))
				return sample;
		}
		pmuctl_start(reader->monitor);
		work();
	}
}

static struct sample standing_sample(struct reader *reader)
{
	return await_sample(reader, stand_there, is_standing);
}

static struct reader read_chains(uint32_t depth, uint32_t flags)
{
	struct pmuctl_config config = sampling(&event, 1, PMUCTL_SAMPLE_CALLCHAIN);

	config.chain_depth = depth;
	config.flags = flags;
	return start_reader(config, 0);
}

/* The callers must be CALLER(0) and so on. */
static void expect_callers(struct reader *reader, size_t nr)
{
	struct sample sample;

	while (next_sample(reader, &sample))
		;
	sample = standing_sample(reader);
	assert_int_equal(sample.user.nr, 1 + nr);
	for (size_t i = 0; i < nr; i++)
		assert_int_equal(sample.user.at[1 + i], CALLER(i));
}

static struct frame *link_frames(struct frame *frames, size_t nr, size_t first)
{
	for (size_t i = 0; i < nr; i++)
		frames[i] = (struct frame){ i + 1 < nr ? &frames[i + 1] : NULL, CALLER(first + i) };
	return frames;
}

static struct frame *stand_on(struct frame *frames, size_t nr)
{
	fp = link_frames(frames, nr, 0);
	sp = fp;
	return frames;
}

/* The compiler's own frames. On Arm, their return addresses are signed if the CPU can. */
#define CALL(name, index, call)							\
static __attribute__((noinline)) void name(void)				\
{										\
	call;									\
	__asm__ volatile("" : : : "memory");					\
	returns[index] = ADDRESS(__builtin_return_address(0));			\
}

CALL(inner, 0, stand(__builtin_frame_address(0), bottom, TURNS))
CALL(middle, 1, inner())
CALL(outer, 2, middle())

static void a_known_call_path_comes_out_exactly(void **state)
{
	struct reader reader = read_chains(0, 0);

	for (int i = 0; i < ENOUGH; i++) {
		struct sample sample = await_sample(&reader, outer, is_standing);

		assert_true(sample.user.nr > ARRAY_SIZE(returns));
		assert_memory_equal(&sample.user.at[1], returns, sizeof(returns));
	}
	settle(&reader);
}

static void the_depth_counts_addresses(void **state)
{
	const uint32_t depths[] = { 0, 1, 2, 16, 1024 };

	stand_on(bottom, 1100);
	for (size_t i = 0; i < ARRAY_SIZE(depths); i++) {
		struct reader reader = read_chains(depths[i], 0);

		expect_callers(&reader, (depths[i] ?: 127) - 1);
		settle(&reader);
	}
}

static void a_bad_frame_pointer_ends_the_chain(void **state)
{
	const void *const wild[] = {
		NULL, (void *)8, (char *)&bottom[5] + 4, top, (char *)top - 8, bottom - 1,
		(void *)0xffff800000000000, (void *)0xffffffff81000000, (void *)0xfffffffffffffff0,
		(void *)0x00aa000000000000,
	};
	struct reader reader = read_chains(0, 0);

	link_frames(bottom, 8, 0);
	top[-1] = (struct frame){ NULL, ADDRESS(bottom) };
	for (size_t i = 0; i < ARRAY_SIZE(wild); i++) {
		stand_on(bottom, 3)[2].next = wild[i];
		expect_callers(&reader, 3);
		fp = wild[i];
		expect_callers(&reader, 0);
	}

	/* What lies below the stack pointer is left over from earlier calls. */
	stand_on(bottom, 3);
	sp = &bottom[1];
	expect_callers(&reader, 0);
	settle(&reader);
}

static void a_loop_is_walked_once(void **state)
{
	struct reader reader = read_chains(0, 0);

	for (size_t to = 0; to < 4; to++) {
		stand_on(bottom, 4)[3].next = &bottom[to];
		expect_callers(&reader, 4);
	}
}

static void a_chain_may_go_on_in_a_lower_stack(void **state)
{
	struct reader reader = read_chains(0, 0);
	struct frame *high = stand_on(&bottom[100], 2), *low = link_frames(bottom, 2, 2);

	high[1].next = low;
	expect_callers(&reader, 4);
	low[1].next = link_frames(&bottom[200], 1, 4);
	expect_callers(&reader, 5);
	low[1].next = high;
	expect_callers(&reader, 4);
}

static void a_frame_cannot_fake_a_marker(void **state)
{
	const uint64_t fakes[] = {
		PERF_CONTEXT_KERNEL, PERF_CONTEXT_USER, PERF_CONTEXT_GUEST, PERF_CONTEXT_MAX,
		0xffffffff81000000, 0,
	};
	struct reader reader = read_chains(0, 0);

	for (size_t i = 0; i < ARRAY_SIZE(fakes); i++) {
		stand_on(bottom, 4)[2].return_address = fakes[i];
		expect_callers(&reader, 2);
	}
}

#ifdef __aarch64__
static void tags_are_ignored(void **state)
{
	struct reader reader = start_reader(with_stacks(&event, 16), 0);
	const uint64_t tag = 0x5aULL << 56;

	stand_on(bottom, 3)[0].next = (char *)&bottom[1] + tag;
	fp = (const char *)fp + tag;
	sp = fp;
	expect_callers(&reader, 3);
	assert_int_equal(standing_sample(&reader).stack.nr, 2);
}
#endif

/* The two ends of a loop in pmu_poke, and the three return addresses above it. */
static uint64_t kernel_path[5];

static void call_the_kernel(void)
{
	poke("calls", 10UL * TURNS);
}

static bool is_in_kernel_path(const struct sample *sample)
{
	return sample->ip >= kernel_path[0] && sample->ip < kernel_path[1];
}

static struct sample kernel_sample(struct reader *reader)
{
	FILE *file = fopen("/sys/module/pmu_poke/parameters/calls", "r");
	char text[128], *rest = text;

	poke("calls", 1);
	assert_non_null(fgets(text, sizeof(text), file));
	fclose(file);
	for (size_t i = 0; i < ARRAY_SIZE(kernel_path); i++)
		kernel_path[i] = strtoull(rest, &rest, 16);
	return await_sample(reader, call_the_kernel, is_in_kernel_path);
}

static void a_kernel_path_comes_out_exactly(void **state)
{
	struct reader reader = read_chains(0, 0);

	for (int i = 0; i < ENOUGH; i++) {
		struct sample sample = kernel_sample(&reader);

		/* Above the path are at least sysfs, the VFS, and the system call's entry. */
		assert_true(sample.kernel.nr > 7);
		assert_memory_equal(&sample.kernel.at[1], &kernel_path[2], 3 * sizeof(uint64_t));
		assert_true(sample.user.nr > 0);
	}
	settle(&reader);
}

static void both_parts_share_the_depth(void **state)
{
	struct reader reader = read_chains(0, 0);
	size_t whole = kernel_sample(&reader).kernel.nr;
	const size_t depths[] = { 1, 3, whole, whole + 1 };

	for (size_t i = 0; i < ARRAY_SIZE(depths); i++) {
		struct sample sample;

		reader = read_chains(depths[i], 0);
		sample = kernel_sample(&reader);
		assert_int_equal(sample.kernel.nr + sample.user.nr, depths[i]);
		assert_int_equal(sample.user.nr, depths[i] > whole);
	}
}

static void the_user_chain_can_be_left_out(void **state)
{
	struct reader reader = read_chains(0, PMUCTL_CONFIG_NO_USER_CHAIN);
	struct sample sample = kernel_sample(&reader);

	assert_true(sample.kernel.nr > 7);
	assert_int_equal(sample.user.nr, 0);
	stand_on(bottom, 3);
	assert_int_equal(standing_sample(&reader).user.nr, 0);
}

static void registers_have_the_numbers_of_perf(void **state)
{
	const uint64_t own = 1ULL << REG_FP | 1ULL << REG_SP | 1ULL << REG_IP | 1ULL << REG_LATE;
	const uint64_t masks[] = { ALL_REGISTERS, own | (MARKED & 0x555555) };

	fp = &bottom[7];
	sp = &bottom[2];
	for (size_t i = 0; i < ARRAY_SIZE(masks); i++) {
		struct pmuctl_config config = sampling(&event, 1, PMUCTL_SAMPLE_REGS_USER);
		struct reader reader;
		struct sample sample;

		config.user_registers = masks[i];
		reader = start_reader(config, 0);
		sample = standing_sample(&reader);
		assert_int_equal(sample.abi, PERF_SAMPLE_REGS_ABI_64);
		assert_int_equal(register_of(&reader, &sample, REG_IP), sample.ip);
		assert_int_equal(register_of(&reader, &sample, REG_FP), ADDRESS(fp));
		assert_int_equal(register_of(&reader, &sample, REG_SP), ADDRESS(sp));
		assert_in_range(register_of(&reader, &sample, REG_LATE), 0, TURNS);
		for (unsigned int n = 0; n < 64; n++) {
			if ((masks[i] & MARKED) >> n & 1)
				assert_int_equal(register_of(&reader, &sample, n), MARK + n);
		}
	}
}

static struct sample expect_stack(uint32_t asked, const void *from, size_t size)
{
	struct reader reader = start_reader(with_stacks(&event, asked), 0);
	struct sample sample;

	fp = NULL;
	sp = from;
	sample = standing_sample(&reader);
	assert_int_equal(sample.stack.nr * 8, size);
	assert_memory_equal(sample.stack.at, from, size);
	return sample;
}

static void the_stack_is_copied_as_far_as_it_goes(void **state)
{
	/* The header, five fields, a chain of one, the registers, and the two sizes. */
	size_t before = 8UL * (1 + 5 + 3 + 1 + __builtin_popcountll(ALL_REGISTERS) + 2);

	link_frames(bottom, top - bottom, 0);
	expect_stack(8, &bottom[3], 8);
	expect_stack(8192, &bottom[3], 8192);
	expect_stack(8192, (char *)top - PAGE - 48, PAGE + 48);
	expect_stack(8192, top, 0);
	expect_stack(8192, (void *)0xffffffff81000000, 0);
	assert_int_equal(expect_stack(65528, bottom, 65528 - before).header.size, 65528);
}

/* A quarter of this ring is more than it can hold beside the largest sample. */
static void a_ring_without_room_wakes_its_reader(void **state)
{
	struct pmuctl_config config = with_stacks(&event, 6144);
	struct pollfd watched = { .events = POLLIN };
	struct reader reader;

	config.ring_pages = 2;
	config.watermark = PAGE;
	config.sample_fields &= ~PMUCTL_SAMPLE_CALLCHAIN;
	reader = start_reader(config, 0);
	fp = NULL;
	sp = (char *)top - 2048;
	standing_sample(&reader);
	watched.fd = pmuctl_fd(reader.monitor);

	pmuctl_start(reader.monitor);
	for (int i = 0; i < MOST_ROUNDS && !pmuctl_ring_lost_samples(reader.ring); i++)
		stand_there();
	assert_int_equal(poll(&watched, 1, 0), 1);
	assert_true(settle(&reader).nr_lost > 0);
}

#define REFUSED(spoil, error, why, wanted) do {					\
	config = with_stacks(&event, 8192);					\
	(void)(spoil);								\
	assert_int_equal(pmuctl_configure(monitor, &config), -(error));		\
	assert_int_equal(config.refusal.reason, PMUCTL_REASON_##why);		\
	assert_int_equal(config.refusal.detail, wanted);			\
} while (0)

static void bad_formats_are_refused(void **state)
{
	struct pmuctl_monitor *monitor = open_monitor();
	struct pmuctl_info info = { sizeof(info) };
	struct pmuctl_config config;

	assert_int_equal(pmuctl_get_info(monitor, &info), 0);
	assert_int_equal(info.sample_fields & STACK_FIELDS, PERF_SAMPLE_CALLCHAIN |
			 PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER);
	assert_int_equal(info.user_registers, ALL_REGISTERS);
	assert_int_equal(info.max_chain_depth, 1024);
	assert_int_equal(info.max_user_stack, 65528);

	REFUSED(config.chain_depth = 1025, ERANGE, BAD_DEPTH, 1024);
	REFUSED(config.chain_depth = UINT32_MAX, ERANGE, BAD_DEPTH, 1024);
	REFUSED(config.user_registers = 0, EINVAL, BAD_REGISTERS, ALL_REGISTERS);
	REFUSED(config.user_registers++, EINVAL, BAD_REGISTERS, ALL_REGISTERS);
	REFUSED(config.user_stack_size = 0, EINVAL, BAD_STACK_SIZE, 65528);
	REFUSED(config.user_stack_size = 8196, EINVAL, BAD_STACK_SIZE, 65528);
	REFUSED(config.user_stack_size = 65536, EINVAL, BAD_STACK_SIZE, 65528);
	REFUSED(config.ring_pages = 2, ERANGE, SMALL_RING, 4);
	/* A LOST record must fit before it. */
	REFUSED((config.user_stack_size = 65528, config.ring_pages = 16), ERANGE, SMALL_RING, 32);

	config = sampling(&event, 1, 0);
	config.chain_depth = UINT32_MAX;
	config.user_registers = UINT64_MAX;
	config.user_stack_size = 1;
	assert_int_equal(pmuctl_configure(monitor, &config), 0);
}

static int use_cycles(void **state)
{
	event = HARDWARE(CPU_CYCLES, .period = PERIOD);
	return 0;
}

static int use_clock(void **state)
{
	event = SOFTWARE(CPU_CLOCK, .period = PERIOD);
	return 0;
}

#define BOTH(name) \
	{ #name "_by_cycles", name, use_cycles, close_monitors }, \
	{ #name "_by_clock", name, use_clock, close_monitors }

int main(void)
{
	const struct CMUnitTest tests[] = {
		BOTH(a_known_call_path_comes_out_exactly),
		BOTH(the_depth_counts_addresses),
		BOTH(a_bad_frame_pointer_ends_the_chain),
		BOTH(a_loop_is_walked_once),
		BOTH(a_chain_may_go_on_in_a_lower_stack),
		BOTH(a_frame_cannot_fake_a_marker),
#ifdef __aarch64__
		BOTH(tags_are_ignored),
#endif
		BOTH(a_kernel_path_comes_out_exactly),
		BOTH(both_parts_share_the_depth),
		BOTH(the_user_chain_can_be_left_out),
		BOTH(registers_have_the_numbers_of_perf),
		BOTH(the_stack_is_copied_as_far_as_it_goes),
		BOTH(a_ring_without_room_wakes_its_reader),
		BOTH(bad_formats_are_refused),
	};
	const size_t size = 20 * PAGE;
	char *area = mmap(NULL, size + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (area == MAP_FAILED || mprotect(area + PAGE, size, PROT_READ | PROT_WRITE))
		return 1;
	bottom = memset(area + PAGE, 0, size);
	top = bottom + size / sizeof(*bottom);
	return RUN_TESTS(tests);
}
