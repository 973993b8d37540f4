// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: guise_BUILD HOW MILLIONS [PLUGIN | NEXT COMMAND...]
 * Spins so many turns, in code that is hard to name.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#ifndef SPIN
#define SPIN spin
#endif
#define TEXT_OF(name)	#name
#define TEXT(name)	TEXT_OF(name)
#define SPIN_SIZE	256	/* at most */

typedef void spinner(long turns);

spinner SPIN;

__attribute__((noinline, aligned(SPIN_SIZE))) void SPIN(long turns)
{
	while (turns--)
		__asm__ volatile("nop; nop");
}

static int spin_in_plugin(long turns, const char *path)
{
	void *plugin = dlopen(path, RTLD_NOW);

	if (!plugin)
		return 1;
	((spinner *)dlsym(plugin, "spin_plugin"))(turns);
	return dlclose(plugin);
}

static bool write_map(const char *code)
{
	char path[32];
	FILE *map;

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
	map = fopen(path, "w");
	if (!map)
		return false;
	fprintf(map, "%lx %x made_of_%s\n", (unsigned long)code, SPIN_SIZE, TEXT(SPIN));
	return !fclose(map);
}

static int spin_in_made_code(long turns, bool with_map)
{
	char *code = mmap(NULL, SPIN_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (code == MAP_FAILED || (with_map && !write_map(code)))
		return 1;
	memcpy(code, SPIN, SPIN_SIZE);
	__builtin___clear_cache(code, code + SPIN_SIZE);
	((spinner *)code)(turns);
	return 0;
}

static void *spin_under_two_names(void *turns)
{
	prctl(PR_SET_NAME, "before");
	SPIN(*(long *)turns);
	prctl(PR_SET_NAME, "after");
	SPIN(*(long *)turns);
	return NULL;
}

static void print_time(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	printf("%lld.%09ld\n", (long long)now.tv_sec, now.tv_nsec);
}

int main(int argc, char **argv)
{
	long turns = argc > 2 ? strtol(argv[2], NULL, 10) * 1000000 : 0;
	pthread_t thread;

	if (!turns)
		return 2;
	if (!strcmp(argv[1], "plugin"))
		return spin_in_plugin(turns, argv[3]);
	if (!strcmp(argv[1], "jit"))
		return spin_in_made_code(turns, true);
	if (!strcmp(argv[1], "mapless"))
		return spin_in_made_code(turns, false) || (argv[3] && execvp(argv[3], argv + 3));
	if (!strcmp(argv[1], "renamed"))
		return pthread_create(&thread, NULL, spin_under_two_names, &turns) ||
		       pthread_join(thread, NULL);
	if (!strcmp(argv[1], "vdso")) {
		for (turns /= 100; turns--;)
			clock_getres(CLOCK_MONOTONIC, &(struct timespec){});
		return 0;
	}

	if (!strcmp(argv[1], "timed"))
		print_time();
	SPIN(turns);
	if (!strcmp(argv[1], "timed"))
		print_time();
	return 0;
}
