// SPDX-License-Identifier: GPL-2.0-only
#include "selftest/loop.h"

#define LOOP_SIZE	512

#if defined(__aarch64__)
#define COUNT_DOWN	"subs %0, %0, #1; b.ne 1b"
#elif defined(__x86_64__)
#define COUNT_DOWN	"dec %0; jnz 1b"
#else
/* There is no driver to test. */
#define COUNT_DOWN	""
#endif

/* The name in the text keeps the compiler from merging the two. */
#define DEFINE_LOOP(name)								\
	__attribute__((noinline, aligned(LOOP_SIZE))) void name(uint64_t turns)		\
	{										\
		asm volatile("1: .rept 62; nop; .endr; " COUNT_DOWN "\n# in " #name	\
			     : "+r" (turns) : : "cc");					\
	}

DEFINE_LOOP(loop_here)
DEFINE_LOOP(loop_there)

bool loop_contains(void (*loop)(uint64_t turns), uint64_t address)
{
	return address - (uintptr_t)loop < LOOP_SIZE;
}
