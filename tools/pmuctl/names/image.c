// SPDX-License-Identifier: GPL-2.0-only
#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <string.h>

#include "names/files.h"
#include "names/image.h"
#include "util/memory.h"

static Elf *keep_if_elf(Elf *elf)
{
	GElf_Ehdr header;

	if (elf_kind(elf) == ELF_K_ELF && gelf_getehdr(elf, &header))
		return elf;
	elf_end(elf);
	return NULL;
}

Elf *image_open(int fd)
{
	elf_version(EV_CURRENT);
	return fd < 0 ? NULL : keep_if_elf(elf_begin(fd, ELF_C_READ, NULL));
}

static Elf *detach(Elf *elf)
{
	if (elf && !elf_cntl(elf, ELF_C_FDREAD))
		return elf;
	elf_end(elf);
	return NULL;
}

Elf *image_map(int fd)
{
	elf_version(EV_CURRENT);
	return fd < 0 ? NULL : detach(keep_if_elf(elf_begin(fd, ELF_C_READ_MMAP, NULL)));
}

Elf *image_unpack(int fd)
{
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = fd < 0 ? NULL : keep_if_elf(dwelf_elf_begin(fd));
	/* This fails for one that was packed, which is all in memory already. */
	elf_cntl(elf, ELF_C_FDREAD);
	return elf;
}

Elf *image_open_embedded(Elf *elf)
{
	const uint8_t *packed;
	GElf_Shdr header;
	Elf *embedded;
	size_t size;
	int fd;

	packed = image_section_bytes(image_find_section(elf, ".gnu_debugdata", &header), &size);
	fd = packed ? open_bytes(packed, size) : -1;
	embedded = image_unpack(fd);
	close_if_open(fd);
	return embedded;
}

const char *image_section_name(Elf *elf, Elf_Scn *section, GElf_Shdr *header)
{
	const char *name;
	size_t names;

	*header = (GElf_Shdr){};
	if (!gelf_getshdr(section, header) || elf_getshdrstrndx(elf, &names))
		return "";
	name = elf_strptr(elf, names, header->sh_name);
	return name ? name : "";
}

Elf_Scn *image_find_section(Elf *elf, const char *name, GElf_Shdr *header)
{
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (!strcmp(image_section_name(elf, section, header), name))
			return section;
	}
	return NULL;
}

const uint8_t *image_section_bytes(Elf_Scn *section, size_t *size)
{
	const Elf_Data *data = elf_rawdata(section, NULL);

	*size = data && data->d_buf ? data->d_size : 0;
	return *size ? data->d_buf : NULL;
}

static bool holds(Elf *elf, const char *name)
{
	GElf_Shdr header;

	return image_find_section(elf, name, &header) && header.sh_type != SHT_NOBITS;
}

enum detail image_detail(int fd)
{
	enum detail detail = DETAIL_EXPORTS;
	Elf *elf = image_open(fd);

	if (holds(elf, ".debug_info") || holds(elf, ".zdebug_info"))
		detail = DETAIL_LINES;
	else if (holds(elf, ".symtab"))
		detail = DETAIL_SYMBOLS;
	elf_end(elf);
	return detail;
}

bool image_has_code(int fd)
{
	Elf *elf = image_open(fd);
	GElf_Shdr header;
	bool has_code;

	has_code = elf && (!image_find_section(elf, ".text", &header) ||
			   header.sh_type != SHT_NOBITS);
	elf_end(elf);
	return has_code;
}

bool image_is_64_bit(int fd)
{
	Elf *elf = image_open(fd);
	bool is_64_bit = gelf_getclass(elf) == ELFCLASS64;

	elf_end(elf);
	return is_64_bit;
}

/* libdw searches this table too, but does not tell where a function begins. */
uint64_t image_next_function(Elf *elf, uint64_t address)
{
	static const uint8_t usual_form[] = {
		1, DW_EH_PE_pcrel | DW_EH_PE_sdata4, DW_EH_PE_udata4,
		DW_EH_PE_datarel | DW_EH_PE_sdata4,
	};
	const size_t head_size = 12, row_size = 8;
	uint64_t next = UINT64_MAX;
	const uint8_t *bytes;
	GElf_Shdr header;
	size_t size;

	bytes = image_section_bytes(image_find_section(elf, ".eh_frame_hdr", &header), &size);
	if (size < head_size || memcmp(bytes, usual_form, sizeof(usual_form)) != 0 ||
	    word_at(bytes + 8) > (size - head_size) / row_size)
		return next;
	for (size_t low = 0, high = word_at(bytes + 8); low < high;) {
		size_t middle = low + (high - low) / 2;
		uint64_t start = header.sh_addr +
				 (int32_t)word_at(bytes + head_size + middle * row_size);

		if (start < address) {
			low = middle + 1;
		} else {
			high = middle;
			next = start;
		}
	}
	return next;
}

static void add_segment(struct layout *layout, uint64_t address, uint64_t place, uint64_t size)
{
	layout->segments = grow(layout->segments, layout->nr, sizeof(*layout->segments));
	layout->segments[layout->nr++] = (struct segment){ address, place, size };
}

void layout_of_program(struct layout *layout, Elf *program, Elf *file)
{
	GElf_Shdr ours, theirs;
	GElf_Phdr segment;
	uint64_t shift = 0;

	/* A prelinked program has moved since its debug file was split off. */
	if (image_find_section(program, ".text", &ours) &&
	    image_find_section(file, ".text", &theirs))
		shift = theirs.sh_addr - ours.sh_addr;

	*layout = (struct layout){};
	for (int i = 0; gelf_getphdr(program, i, &segment); i++) {
		if (segment.p_type == PT_LOAD)
			add_segment(layout, segment.p_vaddr + shift, segment.p_offset,
				    segment.p_filesz);
	}
}

void layout_shifted(struct layout *layout, uint64_t shift)
{
	*layout = (struct layout){};
	add_segment(layout, 0, shift, UINT64_MAX);
}

bool layout_find_place(const struct layout *layout, uint64_t address, uint64_t *place)
{
	for (size_t i = 0; i < layout->nr; i++) {
		const struct segment *segment = &layout->segments[i];

		if (address - segment->address < segment->size) {
			*place = address - segment->address + segment->place;
			return true;
		}
	}
	return false;
}

bool layout_find_address(const struct layout *layout, uint64_t place, uint64_t *address)
{
	for (size_t i = 0; i < layout->nr; i++) {
		const struct segment *segment = &layout->segments[i];

		if (place - segment->place < segment->size) {
			*address = place - segment->place + segment->address;
			return true;
		}
	}
	return false;
}
