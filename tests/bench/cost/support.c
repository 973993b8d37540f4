// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support.h"

void *allocate_shared(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

	check(memory == MAP_FAILED ? -1 : 0, "mmap");
	return memory;
}

void spin(uint64_t turns)
{
#ifdef __aarch64__
	asm volatile("1: .rept 62\n nop\n .endr\n subs %0, %0, #1\n b.ne 1b" : "+r" (turns) : : "cc");
#else
	asm volatile("1: .rept 62\n nop\n .endr\n dec %0\n jnz 1b" : "+r" (turns) : : "cc");
#endif
}

void sleep_ms(unsigned int milliseconds)
{
	check(usleep(milliseconds * 1000), "usleep");
}

void write_file(const char *path, const char *text)
{
	int fd = (int)check(open(path, O_WRONLY), path);

	check(write(fd, text, strlen(text)), path);
	close(fd);
}

void reap(pid_t child)
{
	int status;

	check(waitpid(child, &status, 0), "waitpid");
	if (status)
		errx(EXIT_FAILURE, "a child ended with status %#x", status);
}

void move_to(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	check(sched_setaffinity(0, sizeof(set), &set), "sched_setaffinity");
}

/* The fair scheduler's path depends on how long tasks have run, and so on the tool. */
void take_a_cpu(void)
{
	const struct sched_param lowest = { 1 };

	move_to(0);
	check(sched_setscheduler(0, SCHED_FIFO, &lowest), "sched_setscheduler");
}
