/* SPDX-License-Identifier: GPL-2.0-only */
/* ELF files: their sections, and where their code lies. */
#ifndef PMUCTL_NAMES_IMAGE_H
#define PMUCTL_NAMES_IMAGE_H

#include <gelf.h>
#include <stdbool.h>
#include <stdint.h>

/* Each has what those before it have. */
enum detail {
	DETAIL_EXPORTS,
	DETAIL_SYMBOLS,
	DETAIL_LINES,
};

struct segment {
	uint64_t address;
	uint64_t place;
	uint64_t size;
};

/* How a file's addresses and a recording's places correspond. */
struct layout {
	struct segment *segments;	/* to free */
	size_t nr;
};

/* NULL unless it is an ELF file. It reads from the descriptor until elf_end(). */
Elf *image_open(int fd);
/* One that needs the descriptor no longer. */
Elf *image_map(int fd);
/* Likewise, for a file that may be packed by xz or gzip. */
Elf *image_unpack(int fd);
/* The file in .gnu_debugdata, which has the symbols that stripping took; or NULL. */
Elf *image_open_embedded(Elf *elf);
/* Fills the header in. Returns "" for a section that is damaged. */
const char *image_section_name(Elf *elf, Elf_Scn *section, GElf_Shdr *header);
Elf_Scn *image_find_section(Elf *elf, const char *name, GElf_Shdr *header);
/* NULL if the file does not hold them. */
const uint8_t *image_section_bytes(Elf_Scn *section, size_t *size);
enum detail image_detail(int fd);
/* A debug file has none. */
bool image_has_code(int fd);
bool image_is_64_bit(int fd);
/* The lowest function at or above an address that .eh_frame_hdr lists, or UINT64_MAX. */
uint64_t image_next_function(Elf *elf, uint64_t address);

/* Places are the program's offsets, and addresses those of file: itself, or its debug file. */
void layout_of_program(struct layout *layout, Elf *program, Elf *file);
/* A place is the address plus the shift. */
void layout_shifted(struct layout *layout, uint64_t shift);
bool layout_find_place(const struct layout *layout, uint64_t address, uint64_t *place);
bool layout_find_address(const struct layout *layout, uint64_t place, uint64_t *address);

/* Little-endian, at any alignment. */
static inline uint32_t word_at(const uint8_t *bytes)
{
	return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

#endif
