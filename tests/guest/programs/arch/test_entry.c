// SPDX-License-Identifier: GPL-2.0-only
/* NMIs in x86's system call entry, where the stack pointer is still the user's. */
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>

#include "../records.h"

#define NR_CALLS	20000
#define MOST_ROUNDS	200
#define ENOUGH		5
#define PERIOD		10007

static uint64_t address_of(const char *symbol)
{
	FILE *file = fopen("/proc/kallsyms", "r");
	uint64_t address = 0;
	char line[256];

	assert_non_null(file);
	while (!address && fgets(line, sizeof(line), file)) {
		line[strcspn(line, "\n")] = '\0';
		if (!strcmp(strrchr(line, ' ') + 1, symbol))
			address = strtoull(line, NULL, 16);
	}
	fclose(file);
	assert_true(address);
	return address;
}

static void call_with_stack(uint64_t stack)
{
	long number = SYS_getppid;

	__asm__ volatile("xchg %1, %%rsp; syscall; xchg %1, %%rsp"
			 : "+a"(number), "+b"(stack) : : "rcx", "r11", "memory");
}

static void make_calls(uint64_t stack)
{
	for (int i = 0; i < NR_CALLS; i++) {
		call_with_stack(stack);
		/* Or the samples could fall into step with the loop. */
		for (int delay = i % 13; delay; delay--)
			__asm__ volatile("");
	}
}

/* If a sample there had registers for just that pointer, it would confirm a guess at it. */
static void a_pointer_into_the_kernels_stack_changes_no_sample(void **state)
{
	const struct pmuctl_event event = HARDWARE(CPU_CYCLES, .period = PERIOD);
	struct pmuctl_config config = sampling(&event, 1, PMUCTL_SAMPLE_REGS_USER);
	uint64_t entry = address_of("entry_SYSCALL_64"), stack = peek("stack");
	uint64_t entered = address_of("entry_SYSCALL_64_safe_stack");
	uint64_t leaving = address_of("entry_SYSRETQ_unsafe_stack");
	uint64_t left = address_of("entry_SYSRETQ_end");
	unsigned int nr_in_gaps = 0;
	struct reader reader;
	struct sample sample;

	config.user_registers = 1;
	reader = start_reader(config, 0);
	for (int round = 0; nr_in_gaps < ENOUGH; round++) {
		assert_true(round < MOST_ROUNDS);
		make_calls(stack);
		pmuctl_stop(reader.monitor);
		while (next_sample(&reader, &sample)) {
			if ((sample.ip >= entry && sample.ip < entered) ||
			    (sample.ip >= leaving && sample.ip < left)) {
				assert_int_equal(sample.abi, PERF_SAMPLE_REGS_ABI_NONE);
				nr_in_gaps++;
			}
		}
		pmuctl_start(reader.monitor);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(a_pointer_into_the_kernels_stack_changes_no_sample),
	};

	return RUN_TESTS(tests);
}
