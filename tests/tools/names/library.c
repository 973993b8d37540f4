// SPDX-License-Identifier: GPL-2.0-only
/* What program.c calls. */

int alpha(int n)
{
	return n + 1;
}

int beta(int n)
{
	return n * 3;
}

int gamma_(int n)
{
	return n ^ 5;
}
