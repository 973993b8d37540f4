/* SPDX-License-Identifier: GPL-2.0-only */
/* What the unwinder must know of an instruction set. Registers go by DWARF's numbers. */
#ifndef PMUCTL_UNWIND_ISA_H
#define PMUCTL_UNWIND_ISA_H

#include <stdbool.h>
#include <stdint.h>

#define NR_REGISTERS	32
#define ARM64_FP	29
#define ARM64_LR	30
#define ARM64_SP	31

struct isa {
	uint16_t machine;		/* EM_* */
	uint8_t word_size;
	uint8_t nr_registers;
	uint8_t stack_pointer;
	uint8_t return_address;		/* where CFI usually has it */
	bool has_link_register;		/* without one, that column is the program counter */
	uint8_t plt_header_size;
	uint8_t perf_pc;
	uint8_t perf_numbers[NR_REGISTERS];
};

/* arch is as uname gives it. Returns NULL for one that is not known. */
const struct isa *isa_find(const char *arch, bool is_32_bit);

#endif
