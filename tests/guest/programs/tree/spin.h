/* SPDX-License-Identifier: GPL-2.0-only */
/* Work whose cost arithmetic gives: two instructions a turn, on every ISA. */
#ifndef TREE_SPIN_H
#define TREE_SPIN_H

/* A function that stays as it is written. */
#if __has_attribute(noipa)
#define FUNCTION __attribute__((noipa))
#else
#define FUNCTION __attribute__((noinline))
#endif

#define PERCENT 50000UL		/* of a round, in turns */

#ifdef __aarch64__
#define SPIN_CODE "1: subs %0, %0, #1; b.ne 1b"
#elif defined(__arm__)
#define SPIN_CODE "1: subs %0, %0, #1; bne 1b"
#else
#define SPIN_CODE "1: dec %0; jnz 1b"
#endif

/* A macro, so that it is no inlined function. */
#define SPIN(percent)						\
do {								\
	unsigned long turns = (percent) * PERCENT;		\
								\
	asm volatile(SPIN_CODE : "+r"(turns) : : "cc");		\
} while (0)

/* Calls on both sides keep the compiler from leaving out the frame, or from dropping it early. */
#define SPIN_IN_FRAME(percent)	\
do {				\
	nothing();		\
	SPIN(percent);		\
	nothing();		\
} while (0)

FUNCTION static void nothing(void)
{
}

void bare(unsigned long turns);
void library_entry(void);
void library_nothing(void);
void grow_tree(void);

#endif
