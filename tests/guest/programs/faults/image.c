// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "../support.h"
#include "image.h"

#define PREFIX		"faulty_"
#define CRC_PREFIX	"__crc_"

/* An entry of the section __versions, which only a kernel with CONFIG_MODVERSIONS asks for. */
struct version {
	uint64_t crc;
	char name[56];
};

static Elf64_Shdr *section_at(const struct image *image, size_t index)
{
	return (Elf64_Shdr *)(image->bytes + ((Elf64_Ehdr *)image->bytes)->e_shoff) + index;
}

static char *contents(const struct image *image, const Elf64_Shdr *section)
{
	return image->bytes + section->sh_offset;
}

static Elf64_Shdr *find_section(const struct image *image, const char *name)
{
	const Elf64_Ehdr *header = (void *)image->bytes;
	const char *names = contents(image, section_at(image, header->e_shstrndx));

	for (size_t i = 0; i < header->e_shnum; i++) {
		if (!strcmp(names + section_at(image, i)->sh_name, name))
			return section_at(image, i);
	}
	return NULL;
}

static void find_symbols(struct image *image)
{
	const Elf64_Shdr *table = find_section(image, ".symtab");

	assert_non_null(table);
	image->symbols = (void *)contents(image, table);
	image->nr_symbols = table->sh_size / sizeof(Elf64_Sym);
	image->names = section_at(image, table->sh_link);
}

/* There is room after it for a copy of any part of it, and for that much more. */
static struct image read_with_room(const char *path, size_t room)
{
	int file = open(path, O_RDONLY);
	struct image image = {};
	struct stat status;

	assert_return_code(fstat(file, &status), errno);
	image.size = status.st_size;
	image.bytes = malloc(2 * image.size + room);
	assert_non_null(image.bytes);
	assert_int_equal(read(file, image.bytes, image.size), image.size);
	close(file);
	find_symbols(&image);
	return image;
}

struct image image_read(const char *path)
{
	return read_with_room(path, 0);
}

static char *names_of(const struct image *image)
{
	return contents(image, image->names);
}

static bool begins_with(const char *name, const char *prefix)
{
	return !strncmp(name, prefix, strlen(prefix));
}

const char *image_plain_import(const struct image *image, size_t index)
{
	const Elf64_Sym *symbol = &image->symbols[index];
	const char *name = names_of(image) + symbol->st_name;

	return symbol->st_shndx == SHN_UNDEF && *name && !begins_with(name, PREFIX) ? name : NULL;
}

static void redirect(struct image *image, Elf64_Word stand_in)
{
	const char *function = names_of(image) + stand_in + strlen(PREFIX);

	for (size_t i = 0; i < image->nr_symbols; i++) {
		const char *import = image_plain_import(image, i);

		if (import && !strcmp(import, function))
			image->symbols[i].st_name = stand_in;
	}
}

static uint32_t word_at(const struct image *image, const Elf64_Sym *symbol)
{
	const char *section = contents(image, section_at(image, symbol->st_shndx));

	return *(const uint32_t *)(section + symbol->st_value);
}

static void change_version(struct image *image, const char *stand_in, uint32_t crc)
{
	const Elf64_Shdr *section = find_section(image, "__versions");
	struct version *versions;

	assert_non_null(section);
	versions = (void *)contents(image, section);
	for (size_t i = 0; i < section->sh_size / sizeof(*versions); i++) {
		if (strcmp(versions[i].name, stand_in + strlen(PREFIX)) != 0)
			continue;
		versions[i].crc = crc;
		snprintf(versions[i].name, sizeof(versions[i].name), "%s", stand_in);
	}
}

static void append(struct image *image, const char *bytes, size_t size)
{
	memcpy(image->bytes + image->size, bytes, size);
	image->size += size;
}

/* Its table of names moves to the end of the file, where that of pmu_fault can follow it. */
struct image image_read_faulty(const char *path)
{
	struct image faults = image_read(FAULT_MODULE);
	struct image image = read_with_room(path, faults.names->sh_size);
	size_t nr_own = image.names->sh_size, end = image.size;

	append(&image, names_of(&image), nr_own);
	append(&image, names_of(&faults), faults.names->sh_size);
	image.names->sh_offset = end;
	image.names->sh_size = image.size - end;

	for (size_t i = 0; i < faults.nr_symbols; i++) {
		const Elf64_Sym *symbol = &faults.symbols[i];
		const char *name = names_of(&faults) + symbol->st_name;

		if (begins_with(name, PREFIX))
			redirect(&image, nr_own + symbol->st_name);
		if (begins_with(name, CRC_PREFIX PREFIX))
			change_version(&image, name + strlen(CRC_PREFIX), word_at(&faults, symbol));
	}
	image_free(&faults);
	return image;
}

int image_load(const struct image *image, const char *parameters)
{
	return syscall(SYS_init_module, image->bytes, image->size, parameters) ? -errno : 0;
}

void image_free(struct image *image)
{
	free(image->bytes);
	*image = (struct image){};
}
