// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "names/image.h"
#include "names/stubs.h"

#define WINDOW_SIZE	32
#define X86_ENTRY_SIZE	16

#define A64_BTI_C	0xd503245f
#define A64_BR_X17	0xd61f0220
#define A64_NOP		0xd503201f
#define THUMB_BX_PC	0x4778

static bool skip(const uint8_t **at, const char *bytes)
{
	if (memcmp(*at, bytes, strlen(bytes)) != 0)
		return false;
	*at += strlen(bytes);
	return true;
}

static struct stub decode_x86(const struct stub_code *code, const uint8_t *start)
{
	struct stub stub = { STUB_JUMPS, 0, X86_ENTRY_SIZE };
	bool is_64_bit = code->machine == EM_X86_64;
	const uint8_t *at = start;

	skip(&at, is_64_bit ? "\xf3\x0f\x1e\xfa" : "\xf3\x0f\x1e\xfb");	/* endbr */
	if (skip(&at, "\x68")) {					/* push */
		stub.action = STUB_BINDS;
		stub.operand = word_at(at) / (is_64_bit ? 1 : sizeof(Elf32_Rel));
		return stub;
	}
	if (skip(&at, "\x41\xbb"))					/* mov to %r11d */
		at += 4;
	skip(&at, "\xf2");						/* bnd */

	if (skip(&at, "\xff\x25"))					/* jmp * */
		stub.operand = !is_64_bit ? word_at(at) :
			       code->address + (at + 4 - start) + (int32_t)word_at(at);
	else if (!is_64_bit && skip(&at, "\xff\xa3"))			/* jmp *(%ebx) */
		stub.operand = (uint32_t)(code->got + word_at(at));
	else
		return (struct stub){ STUB_OTHER, 0, X86_ENTRY_SIZE };

	/* An entry that is never bound lazily may be a jump and a short nop. */
	at += 4;
	if ((skip(&at, "\x66\x90") || skip(&at, "\x90")) && at - start == X86_ENTRY_SIZE / 2)
		stub.size = X86_ENTRY_SIZE / 2;
	return stub;
}

/* [bti c]; adrp x16, page; ldr x17, [x16, offset]; add; [autia1716]; br x17; [nop] */
static struct stub decode_arm64(const struct stub_code *code, const uint8_t *start)
{
	size_t at = word_at(start) == A64_BTI_C ? 4 : 0;
	uint32_t adrp = word_at(start + at), ldr = word_at(start + at + 4);
	uint64_t pages = (adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3), slot;

	if ((adrp & 0x9f00001f) != 0x90000010 || (ldr & 0xffc003ff) != 0xf9400211)
		return (struct stub){ STUB_OTHER, 0, 4 };
	pages = (pages ^ 0x100000) - 0x100000;
	slot = (((code->address + at) >> 12) + pages) << 12 | (ldr >> 10 & 0xfff) << 3;

	at += word_at(start + at + 12) == A64_BR_X17 ? 16 : 20;
	while (at < 24 && word_at(start + at) == A64_NOP)
		at += 4;
	return (struct stub){ STUB_JUMPS, slot, at };
}

static uint32_t arm_immediate(uint32_t instruction)
{
	uint32_t value = instruction & 0xff, rotation = instruction >> 7 & 30;

	return value >> rotation | value << (-rotation & 31);
}

/* [bx pc; nop]; add ip, pc, n; one or two of add ip, ip, n; ldr pc, [ip, n]! */
static struct stub decode_arm(const struct stub_code *code, const uint8_t *start)
{
	size_t at = (uint16_t)word_at(start) == THUMB_BX_PC ? 4 : 0;
	uint32_t slot = code->address + at + 8 + arm_immediate(word_at(start + at));

	if (word_at(start + at) >> 12 != 0xe28fc)
		return (struct stub){ STUB_OTHER, 0, 4 };
	for (at += 4; at < 16 && word_at(start + at) >> 12 == 0xe28cc; at += 4)
		slot += arm_immediate(word_at(start + at));
	if (word_at(start + at) >> 12 != 0xe5bcf)
		return (struct stub){ STUB_OTHER, 0, 4 };
	return (struct stub){ STUB_JUMPS, slot + (word_at(start + at) & 0xfff), at + 4 };
}

struct stub stub_decode(const struct stub_code *code)
{
	/* With zeros after the section's end, no decoder needs to look out for it. */
	uint8_t window[WINDOW_SIZE] = {};

	memcpy(window, code->bytes, code->size < WINDOW_SIZE ? code->size : WINDOW_SIZE);
	switch (code->machine) {
	case EM_X86_64:
	case EM_386:
		return decode_x86(code, window);
	case EM_AARCH64:
		return decode_arm64(code, window);
	case EM_ARM:
		return decode_arm(code, window);
	default:
		return (struct stub){ STUB_OTHER, 0, code->size };
	}
}
