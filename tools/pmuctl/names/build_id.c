// SPDX-License-Identifier: GPL-2.0-only
#include <elfutils/libdwelf.h>
#include <endian.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "names/build_id.h"
#include "names/files.h"
#include "names/image.h"
#include "names/vdso.h"

/* An id of contents. Recordings hold it, in little-endian order. */
struct sums {
	uint32_t crc;
	uint32_t adler;
	uint32_t size;
	char mark[8];
};

static const struct sums no_sums = { .adler = 1, .mark = "content" };

void build_id_set(struct build_id *id, const void *bytes, size_t size)
{
	*id = (struct build_id){ MIN(size, BUILD_ID_SIZE) };
	if (size)
		memcpy(id->bytes, bytes, id->size);
}

bool build_id_of_file(struct build_id *id, int fd)
{
	Elf *elf = image_open(fd);
	const void *bytes = NULL;
	ssize_t size = elf ? dwelf_elf_gnu_build_id(elf, &bytes) : 0;

	build_id_set(id, bytes, MAX(size, 0));
	elf_end(elf);
	return id->size;
}

/* sysfs has the bare notes, with no ELF file around them for libelf. */
static void find_in_notes(struct build_id *id, const char *notes, size_t size)
{
	Elf64_Nhdr note;

	for (size_t at = 0; at + sizeof(note) <= size;) {
		size_t name = at + sizeof(note), value;

		memcpy(&note, notes + at, sizeof(note));
		value = name + roundup((size_t)note.n_namesz, 4);
		at = value + roundup((size_t)note.n_descsz, 4);
		if (value + note.n_descsz <= size && note.n_type == NT_GNU_BUILD_ID &&
		    note.n_namesz == sizeof(ELF_NOTE_GNU) && !strcmp(notes + name, ELF_NOTE_GNU)) {
			build_id_set(id, notes + value, note.n_descsz);
			return;
		}
	}
}

bool build_id_of_kernel(struct build_id *id, const char *module)
{
	char *notes = NULL;
	size_t size;

	if (!module || !*module)
		notes = read_kernel_file(&size, "/sys/kernel/notes");
	else if (!strchr(module, '/'))
		notes = read_kernel_file(&size, "/sys/module/%s/notes/.note.gnu.build-id", module);

	*id = (struct build_id){};
	if (notes)
		find_in_notes(id, notes, size);
	free(notes);
	return id->size;
}

bool build_id_of_vdso(struct build_id *id)
{
	int fd = vdso_open_ours();

	build_id_of_file(id, fd);
	close_if_open(fd);
	return id->size;
}

static void add_to_sums(struct sums *sums, const void *bytes, size_t size)
{
	sums->crc = crc32_z(sums->crc, bytes, size);
	sums->adler = adler32_z(sums->adler, bytes, size);
	sums->size += size;
}

static void set_sums(struct build_id *id, struct sums sums)
{
	sums.crc = htole32(sums.crc);
	sums.adler = htole32(sums.adler);
	sums.size = htole32(sums.size);
	build_id_set(id, &sums, sizeof(sums));
}

bool build_id_of_start(struct build_id *id, int fd, size_t size)
{
	struct sums sums = no_sums;
	char block[65536];
	ssize_t got;

	*id = (struct build_id){};
	for (size_t at = 0; at < size; at += got) {
		got = TEMP_FAILURE_RETRY(pread(fd, block, MIN(sizeof(block), size - at),
					       (off_t)at));
		if (got <= 0)
			return false;
		add_to_sums(&sums, block, got);
	}
	set_sums(id, sums);
	return true;
}

/* A sparse file can be large enough to keep us reading for days. */
bool build_id_of_contents(struct build_id *id, int fd)
{
	struct stat status;

	*id = (struct build_id){};
	return !fstat(fd, &status) && status.st_size <= UINT32_MAX &&
	       build_id_of_start(id, fd, status.st_size);
}

uint32_t build_id_contents_crc(const struct build_id *id)
{
	return word_at(id->bytes + offsetof(struct sums, crc));
}

size_t build_id_contents_size(const struct build_id *id)
{
	return word_at(id->bytes + offsetof(struct sums, size));
}

bool build_id_equal(const struct build_id *a, const struct build_id *b)
{
	return a->size && b->size && !memcmp(a->bytes, b->bytes, BUILD_ID_SIZE);
}

bool build_id_matches_file(const struct build_id *id, int fd)
{
	struct build_id found;
	struct stat status;

	if (!build_id_of_file(&found, fd) && !fstat(fd, &status) &&
	    (uint64_t)status.st_size == build_id_contents_size(id))
		build_id_of_contents(&found, fd);
	return build_id_equal(id, &found);
}

const char *build_id_text(const struct build_id *id, char text[BUILD_ID_TEXT_SIZE])
{
	text[0] = '\0';
	for (size_t i = 0; i < id->size && i < BUILD_ID_SIZE; i++)
		sprintf(text + 2 * i, "%02x", id->bytes[i]);
	return text;
}
