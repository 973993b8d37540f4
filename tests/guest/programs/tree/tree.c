// SPDX-License-Identifier: GPL-2.0-only
/*
 * A call tree with these shares of the instructions:
 *
 *	left				10
 *	left, shared			20
 *	right, shared			 8
 *	right, inlined			12
 *	recurse, four times		14
 *	parent, leaf			16	(the leaf has no frame)
 *	library_entry, library_work	20
 */
#include "spin.h"

FUNCTION static void shared(unsigned long percent)
{
	SPIN_IN_FRAME(percent);
}

FUNCTION static void left(void)
{
	SPIN_IN_FRAME(10);
	shared(20);
}

__attribute__((always_inline)) static inline void inlined(void)
{
	SPIN_IN_FRAME(12);
}

FUNCTION static void right(void)
{
	shared(8);
	inlined();
}

/* NOLINTNEXTLINE(misc-no-recursion) */
FUNCTION static void recurse(int depth)
{
	if (depth > 1)
		recurse(depth - 1);
	else
		SPIN_IN_FRAME(14);
}

FUNCTION static void leaf(void)
{
	SPIN(16);
}

FUNCTION static void parent(void)
{
	leaf();
}

FUNCTION void grow_tree(void)
{
	left();
	right();
	recurse(4);
	parent();
	library_entry();
}
