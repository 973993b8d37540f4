// SPDX-License-Identifier: GPL-2.0-only
/* Finds the symbols of the recorded kernel, and moves them to where it was. */
#include <unistd.h>

#include "names/files.h"
#include "names/internal.h"
#include "names/listing.h"
#include "names/symtab.h"
#include "util/memory.h"

#define OTHER_KERNEL "another kernel is running; report where it was recorded, as the same user, or install its vmlinux"

/* The release goes between the two. */
static const char *const image_paths[][2] = {
	{ "/usr/lib/debug/boot/vmlinux-", "" },
	{ "/usr/lib/debug/lib/modules/", "/vmlinux" },
	{ "/lib/modules/", "/build/vmlinux" },
	{ "/boot/vmlinux-", "" },
	{ "/boot/vmlinux" },
	{ "/vmlinux" },
	{ "vmlinux" },
};

struct image_hunt {
	const struct origin *origin;
	enum detail wanted;
	uint64_t anchor;
	int found;
};

static bool offer(struct image_hunt *hunt, int fd)
{
	Elf *elf = image_open(fd);

	if (elf && build_id_matches_file(&hunt->origin->build_id, fd) &&
	    image_detail(fd) >= hunt->wanted &&
	    symtab_find_address(elf, hunt->origin->anchor, &hunt->anchor))
		hunt->found = fd;
	else
		close_if_open(fd);
	elf_end(elf);
	return hunt->found >= 0;
}

static bool try_root(struct image_hunt *hunt, int root, const char *release)
{
	const struct build_id *id = &hunt->origin->build_id;

	for (size_t i = 0; i < ARRAY_SIZE(image_paths); i++) {
		const char *const *path = image_paths[i];

		if (offer(hunt, open_regular(root, "%s%s%s", path[0], path[1] ? release : "",
					     path[1] ? path[1] : "")))
			return true;
	}
	return offer(hunt, debug_file_open_by_id(root, id->bytes, id->size, ".debug"));
}

int kernel_open_image(struct names *names, struct known_object *known, enum detail wanted,
		      uint64_t *shift)
{
	struct image_hunt hunt = { &known->object.origin, wanted, 0, -1 };
	const struct origin *origin = hunt.origin;
	const char *release = names->options.release ? names->options.release : names->host.release;

	if (!origin->build_id.size || !origin->anchor || !origin->base)
		return -1;
	if (!(names->options.symfs && try_root(&hunt, names->root, release)) &&
	    !try_root(&hunt, OUR_ROOT, release))
		offer(&hunt, store_find_perfs(&origin->build_id, "elf"));
	*shift = origin->base - hunt.anchor;
	return hunt.found;
}

bool kernel_load_cached(struct names *names, struct known_object *known)
{
	int fd = store_find(&names->store, &known->object.origin.build_id, ENTRY_SYMBOLS);

	if (fd < 0)
		return false;
	listing_read(&known->symbols, fd, 0, UINT64_MAX);
	symbols_finish(&known->symbols);
	close(fd);
	return true;
}

/* KASLR moves the kernel as a whole. With no build id, only its not having moved vouches for it. */
static bool move_to_anchor(struct known_object *known)
{
	const struct origin *origin = &known->object.origin;
	const struct span *anchor = symbols_find_name(&known->symbols, origin->anchor);

	if (!anchor || (!origin->build_id.size && anchor->start != origin->base)) {
		symbols_free(&known->symbols);
		return false;
	}
	symbols_shift(&known->symbols, origin->base - anchor->start);
	return true;
}

/* Returns why it could not. */
static const char *load_running(struct names *names, struct known_object *known)
{
	const struct build_id *recorded = &known->object.origin.build_id;
	struct build_id running;

	build_id_of_kernel(&running, NULL);
	if (recorded->size ? !build_id_equal(recorded, &running) :
			     !names->same_arch || !names->same_release)
		return OTHER_KERNEL;
	kallsyms_read_kernel(&names->kallsyms, &known->symbols);
	if (!known->symbols.spans.nr)
		return KALLSYMS_HIDDEN;
	if (move_to_anchor(known))
		return NULL;
	return recorded->size ? "the recording places it by a symbol that it lacks; record again" :
				MOVED_WITHOUT_ID;
}

static bool load_perfs(struct known_object *known)
{
	int fd = store_find_perfs(&known->object.origin.build_id, "kallsyms");

	if (fd < 0)
		return false;
	kallsyms_read_file(&known->symbols, fd);
	close(fd);
	return move_to_anchor(known);
}

static bool load_image(struct names *names, struct known_object *known)
{
	uint64_t shift;
	int fd = kernel_open_image(names, known, DETAIL_SYMBOLS, &shift);
	Elf *elf = image_open(fd);

	if (fd < 0)
		return false;
	symtab_load_kernel(&known->symbols, elf, shift);
	elf_end(elf);
	close(fd);
	return true;
}

/* The cache comes first, since the kernel takes far longer to list its symbols. */
void kernel_load_symbols(struct names *names, struct known_object *known)
{
	const struct origin *origin = &known->object.origin;
	const char *problem;

	if (!origin->anchor || !origin->base) {
		object_complain(known, "no names for the kernel: its address was hidden from the recorder; record as root, or see sysctl kernel.kptr_restrict");
		return;
	}
	if (kernel_load_cached(names, known) && move_to_anchor(known))
		return;
	problem = load_running(names, known);
	if (problem && !load_perfs(known) && !load_image(names, known))
		object_complain(known, "no names for the kernel: %s", problem);
}
