// SPDX-License-Identifier: GPL-2.0-only
/* A program to be named, never run. It needs no C library, so it links for any machine. */

#ifndef VERSION
#define VERSION 1
#endif

#define FUNCTION __attribute__((noinline, used))
#define INLINED static inline __attribute__((always_inline))

int alpha(int n), beta(int n), gamma_(int n);
int (*pointer)(int n);
int sink[8];

INLINED int innermost(int n)
{
	sink[n & 7] += n;
	return sink[n >> 3 & 7] * n;
}

INLINED int middle(int n)
{
	int sum = innermost(n);

	return sum ^ innermost(sum + 5);
}

static FUNCTION int fn_static(int n)
{
	for (int i = 0; i < n; i++)
		sink[0] += middle(i);
	return n;
}

static void *resolve(void)
{
	return fn_static;
}

int chosen(int n) __attribute__((ifunc("resolve")));

FUNCTION int fn_calls_alpha(int n)
{
	return alpha(n) + 1;
}

/* With its address taken too, it gets another kind of PLT entry. */
FUNCTION int fn_calls_beta(int n)
{
	pointer = beta;
	return beta(n) + 2;
}

FUNCTION int fn_calls_gamma_(int n)
{
	return gamma_(n) + 3;
}

FUNCTION int fn_calls_chosen(int n)
{
	return chosen(n) + 4;
}

FUNCTION int fn_start(int n)
{
	return fn_static(n) + middle(n + VERSION);
}
