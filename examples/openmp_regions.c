// SPDX-License-Identifier: MIT
/*
 * usage: openmp_regions [ROWS]
 *
 * Sums a triangle, whose rows get longer. Equal shares of the rows are therefore unequal shares
 * of the work, as the summary's least and most show. Try:
 *
 *	PMUCTL_EVENTS=instructions:u,branches:u OMP_NUM_THREADS=4 openmp_regions
 */
#include <stdio.h>
#include <stdlib.h>

#include <libpmuctl/regions.h>

static double sum_row(long length)
{
	double sum = 0;

	for (long i = 1; i <= length; i++)
		sum += 1 / (double)i;
	return sum;
}

int main(int argc, char **argv)
{
	long nr_rows = argc > 1 ? strtol(argv[1], NULL, 10) : 4000;
	double sum = 0;

	/* A region belongs to a thread, so each thread of the team begins its own. */
#pragma omp parallel
	{
		double share = 0;

		pmuctl_region_begin("triangle");
#pragma omp for schedule(static) nowait
		for (long row = 1; row <= nr_rows; row++)
			share += sum_row(row);
		pmuctl_region_end("triangle");
#pragma omp atomic
		sum += share;

		pmuctl_region_begin("waiting");
#pragma omp barrier
		pmuctl_region_end("waiting");
	}
	printf("%f\n", sum);
	return 0;
}
