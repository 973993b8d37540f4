// SPDX-License-Identifier: GPL-2.0-only
#include <elf.h>
#include <string.h>

#include "unwind/isa.h"

static const struct isa x86_64 = {
	.machine = EM_X86_64,
	.word_size = 8,
	.nr_registers = 17,
	.stack_pointer = 7,
	.return_address = 16,
	.plt_header_size = 16,
	.perf_pc = 8,
	.perf_numbers = { 0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8 },
};

static const struct isa x86_32 = {
	.machine = EM_386,
	.word_size = 4,
	.nr_registers = 9,
	.stack_pointer = 4,
	.return_address = 8,
	.plt_header_size = 16,
	.perf_pc = 8,
	.perf_numbers = { 0, 2, 3, 1, 7, 6, 4, 5, 8 },
};

static const struct isa arm64 = {
	.machine = EM_AARCH64,
	.word_size = 8,
	.nr_registers = 32,
	.stack_pointer = ARM64_SP,
	.return_address = ARM64_LR,
	.has_link_register = true,
	.plt_header_size = 32,
	.perf_pc = 32,
	.perf_numbers = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15,
			  16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31 },
};

/* Under an arm64 kernel, whose numbers its samples use. */
static const struct isa arm32 = {
	.machine = EM_ARM,
	.word_size = 4,
	.nr_registers = 15,
	.stack_pointer = 13,
	.return_address = 14,
	.has_link_register = true,
	.plt_header_size = 20,
	.perf_pc = 32,
	.perf_numbers = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, ARM64_SP, ARM64_LR },
};

const struct isa *isa_find(const char *arch, bool is_32_bit)
{
	if (!strcmp(arch, "x86_64"))
		return is_32_bit ? &x86_32 : &x86_64;
	if (!strcmp(arch, "i386") || !strcmp(arch, "i686"))
		return &x86_32;
	if (!strcmp(arch, "aarch64") || !strcmp(arch, "arm64"))
		return is_32_bit ? &arm32 : &arm64;
	return NULL;
}
