/* SPDX-License-Identifier: GPL-2.0-only */
/* The instructions of PLT entries, as the linkers write them. */
#ifndef PMUCTL_NAMES_STUBS_H
#define PMUCTL_NAMES_STUBS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct stub_code {
	unsigned int machine;	/* EM_X86_64 and so on */
	const uint8_t *bytes;
	size_t size;		/* of the rest of the section */
	uint64_t address;
	uint64_t got;		/* what %ebx holds on i386 */
};

struct stub {
	enum {
		STUB_OTHER,
		STUB_JUMPS,	/* through the slot of the GOT at this address */
		STUB_BINDS,	/* has the loader apply the PLT's relocation of this number */
	} action;
	uint64_t operand;
	size_t size;		/* never 0 */
};

struct stub stub_decode(const struct stub_code *code);

#endif
