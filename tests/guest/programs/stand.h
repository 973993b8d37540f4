/* SPDX-License-Identifier: GPL-2.0-only */
/* Loops that run with a frame pointer of the caller's choice, and with known registers. */
#ifndef STAND_H
#define STAND_H

#include <asm/perf_regs.h>

#include "records.h"

/* Each loop keeps its turn in two registers, which an entry to the kernel saves far apart. */
#ifdef __aarch64__
enum {
	REG_EARLY = PERF_REG_ARM64_X2, REG_LATE = PERF_REG_ARM64_X28, REG_FP = PERF_REG_ARM64_X29,
	REG_SP = PERF_REG_ARM64_SP, REG_IP = PERF_REG_ARM64_PC,
};

#define ALL_REGISTERS	((1ULL << 33) - 1)
#else
enum {
	REG_EARLY = PERF_REG_X86_DX, REG_LATE = PERF_REG_X86_R15, REG_FP = PERF_REG_X86_BP,
	REG_SP = PERF_REG_X86_SP, REG_IP = PERF_REG_X86_IP,
};

#define ALL_REGISTERS	0xff0fffULL
#endif

#define STACK_FIELDS	(PMUCTL_SAMPLE_CALLCHAIN | PMUCTL_SAMPLE_REGS_USER | \
			 PMUCTL_SAMPLE_STACK_USER)

struct frame {
	const void *next;
	uint64_t return_address;
};

/* The stack pointer is sp meanwhile. Register n holds MARK + n, but for those above. */
void stand(const void *fp, const void *sp, uint64_t turns);
/* Likewise, with a sched_yield() in each turn. */
void stand_and_yield(const void *fp, const void *sp, uint64_t turns);
extern const char stand_loop[], stand_loop_end[], yield_return[];

#define MARK		0x100

static inline uint64_t register_of(const struct reader *reader, const struct sample *sample,
				   unsigned int number)
{
	uint64_t mask = reader->config.user_registers;

	assert_true(sample->registers.nr && mask >> number & 1);
	return sample->registers.at[__builtin_popcountll(mask & ((1ULL << number) - 1))];
}

static inline struct pmuctl_config with_stacks(const struct pmuctl_event *event, uint32_t size)
{
	struct pmuctl_config config = sampling(event, 1, STACK_FIELDS);

	config.user_registers = ALL_REGISTERS;
	config.user_stack_size = size;
	return config;
}

#endif
