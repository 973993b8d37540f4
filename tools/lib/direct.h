/* SPDX-License-Identifier: MIT */
/* The instructions that read a counter in user mode, and that tell threads apart with no call. */
#ifndef LIBPMUCTL_DIRECT_H
#define LIBPMUCTL_DIRECT_H

#include <stddef.h>
#include <stdint.h>

#if defined(__x86_64__)

#define HAS_DIRECT_READS 1

static inline const void *this_thread(void)
{
	const void *pointer;

	asm("mov %%fs:0, %0" : "=r" (pointer));
	return pointer;
}

static inline uint64_t read_counter(uint32_t counter)
{
	uint32_t low, high;

	/* Without the fence, it could overtake what it is to count. */
	asm volatile("lfence; rdpmc" : "=a" (low), "=d" (high) : "c" (counter) : "memory");
	return (uint64_t)high << 32 | low;
}

#elif defined(__aarch64__)

#define HAS_DIRECT_READS 1

static inline const void *this_thread(void)
{
	return __builtin_thread_pointer();
}

/* The register is a part of the instruction, so this jumps into a table of them. */
static inline uint64_t read_counter(uint32_t counter)
{
	uint64_t value, entry;

	asm volatile("	adr %1, 1f\n"
		     "	add %1, %1, %w2, uxtw #4\n"
		     "	isb\n"
		     "	br %1\n"
		     "1:\n"
		     "	.irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30\n"
		     "	hint #36\n"	/* bti j */
		     "	mrs %0, pmevcntr\\n\\()_el0\n"
		     "	b 2f\n"
		     "	nop\n"
		     "	.endr\n"
		     "	hint #36\n"
		     "	mrs %0, pmccntr_el0\n"
		     "2:\n"
		     : "=r" (value), "=&r" (entry) : "r" (counter & 31) : "memory");
	return value;
}

#else

#define HAS_DIRECT_READS 0

static inline const void *this_thread(void)
{
	return NULL;
}

static inline uint64_t read_counter(uint32_t counter)
{
	__builtin_unreachable();
}

#endif
#endif
