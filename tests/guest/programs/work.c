// SPDX-License-Identifier: GPL-2.0-only
/* usage: work KIND N. Does N of something that the tests can predict. */
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#define UNIT 100003

#define SPINNER(name, units)						\
static __attribute__((noinline, aligned(64))) void name(void)		\
{									\
	for (long i = 0; i < (units) * (long)UNIT; i++)			\
		__asm__ volatile(".rept 6; nop; .endr");		\
}

SPINNER(sixty, 6)
SPINNER(thirty, 3)
SPINNER(ten, 1)

static int shares(long n)
{
	while (n--) {
		sixty();
		thirty();
		ten();
	}
	return 0;
}

static int faults(long n)
{
	long page = sysconf(_SC_PAGESIZE);
	char *memory = mmap(NULL, n * page, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		return 1;
	madvise(memory, n * page, MADV_NOHUGEPAGE);
	while (n--)
		memory[n * page] = 1;
	return 0;
}

/* Prints how often the kernel says that it was switched out. */
static int sleeps(long n)
{
	struct rusage usage;

	while (n--)
		usleep(1000);
	getrusage(RUSAGE_SELF, &usage);
	printf("%ld\n", usage.ru_nvcsw + usage.ru_nivcsw);
	return 0;
}

/* Start it on CPU 0. */
static int hops(long n)
{
	for (long i = 1; i <= n; i++) {
		cpu_set_t cpus;

		CPU_ZERO(&cpus);
		CPU_SET(i % 2, &cpus);
		if (sched_setaffinity(0, sizeof(cpus), &cpus))
			return 1;
	}
	return 0;
}

static void *help(void *unused)
{
	prctl(PR_SET_NAME, "helper");
	for (int i = 0; i < 50; i++)
		ten();
	return NULL;
}

static int threads(long n)
{
	pthread_t thread;

	while (n--) {
		if (pthread_create(&thread, NULL, help, NULL) || pthread_join(thread, NULL))
			return 1;
	}
	return 0;
}

static void *fault_after_a_line(void *n)
{
	char newline;

	if (read(STDIN_FILENO, &newline, 1) != 1 || faults(*(long *)n))
		exit(1);
	return NULL;
}

/* Three threads each read a line and fault. The third is born after the first's line. */
static int brood(long n)
{
	pthread_t early, late;

	if (pthread_create(&early, NULL, fault_after_a_line, &n))
		return 1;
	fault_after_a_line(&n);
	return pthread_create(&late, NULL, fault_after_a_line, &n) ||
	       pthread_join(early, NULL) || pthread_join(late, NULL);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		int (*run)(long n);
	} kinds[] = {
		{ "shares", shares }, { "faults", faults }, { "sleeps", sleeps },
		{ "hops", hops }, { "threads", threads }, { "brood", brood }, {}
	};

	for (int i = 0; argc == 3 && kinds[i].name; i++) {
		if (!strcmp(argv[1], kinds[i].name))
			return kinds[i].run(strtol(argv[2], NULL, 10));
	}
	return 2;
}
