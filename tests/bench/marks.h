/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Instructions that do nothing, by which a guest's program tells the emulator's
 * plugin where a measurement begins, where each of its laps ends, and where it is over.
 */
#ifndef BENCH_MARKS_H
#define BENCH_MARKS_H

enum mark {
	MARK_BEGIN,
	MARK_LAP,
	MARK_END,
	NR_MARKS
};

/* Hints that are not allocated. */
#define ARM64_MARK(mark)	(0xd5032fbfU + ((mark) << 5))
/* A long nop has these three bytes, and then any four. */
#define X86_MARK_OPCODE		0x801f0fU
#define X86_MARK_OPERAND(mark)	(0x6b72616dU + (mark))

#ifdef __aarch64__
#define put_mark(mark) asm volatile(".inst %c0" : : "i" (ARM64_MARK(mark)) : "memory")
#else
#define put_mark(mark) \
	asm volatile("nopl %c0(%%rax)" : : "i" (X86_MARK_OPERAND(mark)) : "memory")
#endif

#endif
