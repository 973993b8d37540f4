// SPDX-License-Identifier: GPL-2.0-only
/* usage: tree SHAPE ROUNDS. A round is ten million instructions, where arithmetic says. */
#include <alloca.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>

#include "spin.h"

#define DEPTH	200
#define CALLS	20000

FUNCTION static void shallow(void)
{
	SPIN_IN_FRAME(70);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
FUNCTION static void descend(int depth)
{
	if (depth > 1)
		descend(depth - 1);
	else
		SPIN_IN_FRAME(30);
}

FUNCTION static void grow_deep(void)
{
	shallow();
	descend(DEPTH);
}

FUNCTION static void grow_bare(void)
{
	shallow();
	bare(30 * PERCENT);
}

/* Not through libc, which may have no frame pointers. */
FUNCTION static void ask(void)
{
#ifdef __aarch64__
	register long number asm("x8") = SYS_getppid;

	asm volatile("svc #0" : : "r"(number) : "x0");
#else
	long number = SYS_getppid;

	asm volatile("syscall" : "+a"(number) : : "rcx", "r11");
#endif
}

FUNCTION static void grow_system_calls(void)
{
	for (int i = 0; i < CALLS; i++)
		ask();
}

FUNCTION static void handler(int signal)
{
	SPIN_IN_FRAME(100);
}

FUNCTION static void grow_signal(void)
{
	signal(SIGUSR1, handler);
	raise(SIGUSR1);
}

FUNCTION static void grow_vdso(void)
{
	struct timespec now;

	for (int i = 0; i < CALLS; i++)
		clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
}

/* Its frame is found through the frame pointer, whatever it is compiled with. */
FUNCTION static void sized(size_t size, void (*callee)(void))
{
	asm volatile("" : : "r"(alloca(size)) : "memory");
	callee();
}

FUNCTION static void brief(void)
{
	sized(32, nothing);
	library_nothing();
}

/* Nearly all of this is prologues, epilogues and a PLT entry. */
FUNCTION static void grow_calls(void)
{
	for (int i = 0; i < CALLS; i++)
		sized(48, brief);
}

FUNCTION static void *thread_main(void *unused)
{
	SPIN_IN_FRAME(100);
	return NULL;
}

FUNCTION static void grow_thread(void)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, thread_main, NULL) || pthread_join(thread, NULL))
		abort();
}

static const struct {
	const char *name;
	void (*grow)(void);
} shapes[] = {
	{ "tree", grow_tree },
	{ "deep", grow_deep },
	{ "bare", grow_bare },
	{ "system_calls", grow_system_calls },
	{ "signal", grow_signal },
	{ "vdso", grow_vdso },
	{ "calls", grow_calls },
	{ "thread", grow_thread },
	{}
};

int main(int argc, char **argv)
{
	for (size_t i = 0; argc == 3 && shapes[i].name; i++) {
		if (strcmp(argv[1], shapes[i].name) != 0)
			continue;
		for (long rounds = strtol(argv[2], NULL, 10); rounds > 0; rounds--)
			shapes[i].grow();
		return EXIT_SUCCESS;
	}
	return EXIT_FAILURE;
}
