// SPDX-License-Identifier: GPL-2.0-only
/* usage: maze PATHS SECONDS. Spends that much CPU time at the ends of so many call paths. */
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

#define LEAST_DEPTH	8
#define TURNS		20000

typedef void room(uint64_t way, unsigned int depth);

static room *const rooms[256];

static inline __attribute__((always_inline)) void go_on(uint64_t way, unsigned int depth)
{
	way = way * 6364136223846793005 + 1442695040888963407;
	if (depth) {
		rooms[way >> 56](way, depth - 1);
		return;
	}
	for (int i = 0; i < TURNS; i++)
		__asm__ volatile("nop");
}

#define FOUR(each, n)	each(n##0) each(n##1) each(n##2) each(n##3)
#define SIXTEEN(each, n) FOUR(each, n##0) FOUR(each, n##1) FOUR(each, n##2) FOUR(each, n##3)
#define MANY(each, n)	SIXTEEN(each, n##0) SIXTEEN(each, n##1) SIXTEEN(each, n##2) \
			SIXTEEN(each, n##3)
#define ALL(each)	MANY(each, 0) MANY(each, 1) MANY(each, 2) MANY(each, 3)

#define DEFINE(n)	static void room##n(uint64_t way, unsigned int depth) { go_on(way, depth); }
#define LIST(n)		room##n,

ALL(DEFINE)
static room *const rooms[] = { ALL(LIST) };

int main(int argc, char **argv)
{
	uint64_t nr_paths = argc == 3 ? strtoull(argv[1], NULL, 10) : 0, path = 0;
	clock_t end;

	if (!nr_paths)
		return 2;
	end = (clock_t)(strtod(argv[2], NULL) * CLOCKS_PER_SEC);
	while (clock() < end) {
		for (int i = 0; i < 1000; i++, path = (path + 1) % nr_paths)
			go_on(path, LEAST_DEPTH + path % 16);
	}
	return 0;
}
