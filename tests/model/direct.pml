// SPDX-License-Identifier: GPL-2.0-only
// claim: a direct read gives a count that was true during it, from a counter that its CPU has
/*
 * One pass of the reader's loop, in every order that the compiler's barriers allow.
 * Before any step the event may occur, or an interrupt may reload its counter,
 * rotate it, or move the thread.
 */
#include "lib/mutant.pml"

#define MOST_EVENTS	2
#define MOST_INTERRUPTS	3
#define MASK		3

/* Kinds of CPU. The last came online later, and has no site. */
#define BIG		0
#define SMALL		1
#define LATE		2

/* Counters. All CPUs have those before BIG_ONLY. */
#define BIG_ONLY	2
#define NONE		3

typedef Page {
	byte sequence;
	bool usable;
	byte counter, count, raw;
};

Page page;
byte cpu, slot = NONE, hardware, count, raw;
byte truth, nr_interrupts;

inline update_count()
{
	count = count + (slot == NONE -> 0 : (hardware - raw) & MASK);
	raw = hardware
}

/* A reload or a rotation. One of the values is about to wrap. */
inline place_event()
{
	if
	:: slot = 0
	:: slot = 1
	:: cpu == BIG -> slot = BIG_ONLY
	:: slot = NONE
	fi;
	if
	:: hardware = 1
	:: hardware = MASK
	fi;
	raw = hardware
}

// in src/schedule/section.h pmuctl_section_conclude
//	pmuctl_schedule_settle();
//	pmuctl_direct_publish();
// in src/task/direct.c publish_counter
//	return !bid->running || direct->common_counters & BIT_ULL(counter->slot);
// in src/task/direct.c publish
//	direct->page->flags = (nr_readable == direct->nr_supported ? PMUCTL_DIRECT_USABLE : 0) |
//	direct->page->sequence++;
inline publish()
{
	page.counter = slot;
	page.count = count;
	page.raw = raw;
	page.usable = slot != BIG_ONLY || !KEPT(check_for_common_counter);
	page.sequence = page.sequence + KEPT(increment_in_publish)
}

// in src/task/direct.c pmuctl_direct_depart
//	page->flags = 0;
//	page->sequence++;
inline migrate()
{
	page.usable = page.usable && !KEPT(clearing_in_depart);
	page.sequence = page.sequence + KEPT(increment_in_depart);
	slot = NONE;
	if
	:: cpu = BIG
	:: cpu = SMALL
	:: cpu = LATE
	fi
}

// in src/sample/overflow.c pmuctl_pmu_overflow
//	serve(bank, counters, &place, true);
//	pmuctl_section_leave(section);
// in src/sample/overflow.c pmuctl_overflow_catch_up
//	serve(bank, atomic64_xchg(&bank->deferred, 0), &place, false);
//	pmuctl_section_conclude(section);
inline interrupt()
{
	nr_interrupts++;
	update_count();
	if
	:: migrate()
	:: true
	fi;
	if
	:: cpu != LATE -> place_event(); publish()
	:: else
	fi
}

/* The reader's steps, as they are written. */
#define FIRST_SEQUENCE	0
#define FLAGS		1
#define COUNTER		2
#define MID_SEQUENCE	3
#define COUNT		4
#define HARDWARE	5
#define RAW		6
#define LAST_SEQUENCE	7
#define NR_STEPS	8

#define BIT(step)	(1 << (step))
#define HAS(step)	(done & BIT(step))
#define IS_DUE(step)	(!HAS(step) && !(awaits[step] & ~done))
#define STEP(step, act)	atomic { IS_DUE(step) -> act; done = done | BIT(step) }

byte awaits[NR_STEPS], done;
hidden byte later;

inline barrier_before(step, is_kept)
{
	for (later : step .. NR_STEPS - 1) {
		awaits[later] = awaits[later] | (is_kept) * (BIT(step) - 1)
	}
}

// in tools/lib/self.c sequence_of
//	__atomic_signal_fence(__ATOMIC_SEQ_CST);
//	sequence = __atomic_load_n(&page->sequence, __ATOMIC_RELAXED);
//	__atomic_signal_fence(__ATOMIC_SEQ_CST);
inline sequence_of(step)
{
	barrier_before(step, KEPT(fence_before_sequence));
	barrier_before(step + 1, KEPT(fence_after_sequence))
}

// in tools/lib/self.c read_counts_directly
//	sequence = sequence_of(page);
//	if (!(page->flags & PMUCTL_DIRECT_USABLE))
//	while (read_count(page, sequence, value, count) && ++count != end)
//	} while (sequence_of(page) != sequence);
// in tools/lib/self.c read_values_directly
//	sequence = sequence_of(page);
//	if (!(page->flags & PMUCTL_DIRECT_USABLE))
//	for (uint32_t i = 0; i < nr && read_count(page, sequence, direct, &count); i++) {
//	} while (sequence_of(page) != sequence);
// in tools/lib/self.c read_count
//	uint32_t counter = __atomic_load_n(&value->counter, __ATOMIC_RELAXED);
//	if (sequence_of(page) != sequence)
//	return false;
//	if (counter != PMUCTL_DIRECT_NONE)
//	growth = (read_counter(counter) - value->raw) & value->mask;
//	*count = value->count + growth;
// in tools/lib/direct.h read_counter
//	asm volatile("lfence; rdpmc" : "=a" (low), "=d" (high) : "c" (counter) : "memory");
//	asm volatile("	adr %1, 1f\n"
//	: "=r" (value), "=&r" (entry) : "r" (counter & 31) : "memory");
inline compile()
{
	sequence_of(FIRST_SEQUENCE);
	sequence_of(MID_SEQUENCE);
	sequence_of(LAST_SEQUENCE);
	/* Loads of one place keep their order, and what may fault stays behind its conditions. */
	awaits[MID_SEQUENCE] = awaits[MID_SEQUENCE] | BIT(FIRST_SEQUENCE);
	awaits[LAST_SEQUENCE] = awaits[LAST_SEQUENCE] | BIT(MID_SEQUENCE);
	awaits[HARDWARE] = awaits[HARDWARE] | (BIT(COUNT) - 1);
	/* Unless it is volatile and clobbers memory, no fence holds the instruction back. */
	awaits[LAST_SEQUENCE] = awaits[LAST_SEQUENCE] &
				~(KEPT(pinning_of_counter_read) -> 0 : BIT(HARDWARE))
}

Page seen;
byte seen_hardware, truth_before;

/* Another counter holds another event's count. On a late CPU the read may fault: a known limit. */
inline read_counter()
{
	forbidden = cpu == SMALL && seen.counter == BIG_ONLY;
	assert(!forbidden);
	seen_hardware = (seen.counter == slot -> hardware : 2)
}

#define RESULT (seen.count + (seen.counter == NONE -> 0 : (seen_hardware - seen.raw) & MASK))

/* A step that blocks has given up: the reader begins again, or uses the ioctl. */
init {
	bool forbidden;

	d_step { compile(); skip }
	atomic { place_event(); publish() }
	do
	:: atomic { nr_interrupts < MOST_INTERRUPTS -> interrupt() }
	:: d_step {
		truth < MOST_EVENTS && slot != NONE ->
		truth++;
		hardware = (hardware + 1) & MASK;
		truth_before = (done -> truth_before : truth)
	}
	:: STEP(FIRST_SEQUENCE, seen.sequence = page.sequence)
	:: STEP(FLAGS, page.usable)
	:: STEP(COUNTER, seen.counter = page.counter)
	:: STEP(MID_SEQUENCE, (page.sequence == seen.sequence || !KEPT(check_before_counter_read)))
	:: STEP(COUNT, seen.count = page.count)
	:: STEP(HARDWARE, read_counter())
	:: STEP(RAW, seen.raw = page.raw)
	:: STEP(LAST_SEQUENCE, (page.sequence == seen.sequence || !KEPT(check_after_counter_read)))
	:: done == BIT(NR_STEPS) - 1 -> break
	od;
	forbidden = RESULT < truth_before || RESULT > truth;
	assert(!forbidden)
}
