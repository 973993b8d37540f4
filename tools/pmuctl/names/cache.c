// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <linux/fs.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "names/cache.h"
#include "names/debug_file.h"
#include "names/files.h"
#include "names/kallsyms.h"
#include "names/listing.h"
#include "names/vdso.h"
#include "util/memory.h"

/* The recording needs the disk more than its names do. */
#define SPARE_SPACE (16 << 20)

struct cache {
	struct store store;
	struct kallsyms kallsyms;
	uint64_t added;		/* bytes */
	bool complained;
};

struct cache *cache_open(void)
{
	struct cache *cache = allocate(1, sizeof(*cache));
	char *problem = store_open(&cache->store, true);

	if (problem)
		notice("the build-id cache is not used, so names may be lost when programs change: %s",
		       problem);
	free(problem);
	return cache;
}

static bool is_off(const struct cache *cache)
{
	return cache->store.directory < 0;
}

static void complain(struct cache *cache, const char *what, const char *problem, const char *advice)
{
	if (!cache->complained)
		notice("cannot keep %s in %s, so its names may be lost when it changes: %s; %s",
		       what, cache->store.path, problem, advice);
	cache->complained = true;
}

static void complain_of_error(struct cache *cache, const char *what, int error)
{
	complain(cache, what, strerror(error), "make room, or set PMUCTL_BUILDID_DIR");
}

/* It sets errno if not. Going over the limit on files would end the program. */
static bool has_room(const struct cache *cache, uint64_t size)
{
	struct statvfs disk;
	struct rlimit limit;

	if (!getrlimit(RLIMIT_FSIZE, &limit) && size > limit.rlim_cur)
		errno = EFBIG;
	else if (!fstatvfs(cache->store.directory, &disk) && disk.f_blocks &&
		 size + SPARE_SPACE > disk.f_bavail * disk.f_frsize)
		errno = ENOSPC;
	else
		return true;
	return false;
}

static bool begin_entry(struct cache *cache, struct draft *draft, uint64_t size, const char *what)
{
	if (size > cache->store.limit - cache->added) {
		complain(cache, what, "the cache is too small", "raise PMUCTL_BUILDID_SIZE");
		return false;
	}
	if (!has_room(cache, size) || !store_begin(&cache->store, draft)) {
		complain_of_error(cache, what, errno);
		return false;
	}
	cache->added += size;
	return true;
}

static bool end_entry(struct cache *cache, struct draft *draft, bool written,
		      const struct build_id *id, enum entry_kind kind, const char *what)
{
	if (!written)
		store_abandon(&cache->store, draft);
	else if (store_commit(&cache->store, draft, id, kind))
		return true;
	complain_of_error(cache, what, errno);
	return false;
}

static bool has_entry(const struct cache *cache, const struct build_id *id, enum entry_kind kind)
{
	int fd = store_find(&cache->store, id, kind);

	close_if_open(fd);
	return fd >= 0;
}

static bool keep_bytes(struct cache *cache, const struct build_id *id, enum entry_kind kind,
		       const void *bytes, size_t size, const char *what)
{
	struct draft draft;

	return begin_entry(cache, &draft, size, what) &&
	       end_entry(cache, &draft, write_bytes(draft.fd, bytes, size), id, kind, what);
}

/* Never a hard link, which would change with the original. */
static bool copy_file(int to, int from, off_t size)
{
	if (!ioctl(to, FICLONE, from))
		return true;
	for (off_t at = 0; at < size;) {
		ssize_t sent = TEMP_FAILURE_RETRY(sendfile(to, from, &at, size - at));

		if (sent <= 0)
			return !sent;
	}
	return true;
}

static bool is_unchanged(int fd, const struct stat *before)
{
	struct stat now;

	return !fstat(fd, &now) && now.st_size == before->st_size &&
	       !memcmp(&now.st_mtim, &before->st_mtim, sizeof(now.st_mtim));
}

/* One build may come both stripped and not. A copy that was cut short has lost its details. */
static bool has_as_good(const struct cache *cache, const struct build_id *id, enum entry_kind kind,
			int fd, off_t size)
{
	int kept = store_find(&cache->store, id, kind);
	struct stat status;
	bool as_good;

	as_good = kept >= 0 && !fstat(kept, &status) &&
		  (status.st_size == size || image_detail(kept) > image_detail(fd) ||
		   (status.st_size > size && image_detail(kept) == image_detail(fd)));
	close_if_open(kept);
	return as_good;
}

static void keep_file(struct cache *cache, const struct build_id *id, enum entry_kind kind, int fd,
		      const char *what)
{
	struct stat status;
	struct draft draft;
	bool copied;

	if (fstat(fd, &status) || !S_ISREG(status.st_mode) ||
	    has_as_good(cache, id, kind, fd, status.st_size) ||
	    !begin_entry(cache, &draft, status.st_size, what))
		return;
	copied = copy_file(draft.fd, fd, status.st_size);
	if (copied && (!is_unchanged(fd, &status) ||
		       (kind == ENTRY_PROGRAM && !build_id_matches_file(id, draft.fd)))) {
		store_abandon(&cache->store, &draft);
		complain(cache, what, "it has changed already", "record again");
		return;
	}
	end_entry(cache, &draft, copied, id, kind, what);
}

static void keep_shared_file(struct cache *cache, const struct debug_search *search, int debug)
{
	struct build_id id;
	int shared;

	if (!debug_file_needs_shared(debug, &id) || has_entry(cache, &id, ENTRY_DEBUG))
		return;
	shared = debug_file_find_shared(search, debug);
	if (shared >= 0)
		keep_file(cache, &id, ENTRY_DEBUG, shared, "a debug file");
	close_if_open(shared);
}

static void keep_debug_files(struct cache *cache, const struct debug_search *search, int program)
{
	enum detail detail = image_detail(program);
	int debug = -1;

	for (enum detail wanted = DETAIL_LINES; debug < 0 && wanted > detail; wanted--)
		debug = debug_file_find(search, program, wanted);
	if (debug >= 0)
		keep_file(cache, search->id, ENTRY_DEBUG, debug, "a debug file");
	else
		debug = store_find(&cache->store, search->id, ENTRY_DEBUG);
	keep_shared_file(cache, search, debug >= 0 ? debug : program);
	close_if_open(debug);
}

void cache_add_file(struct cache *cache, const struct build_id *id, int fd, const char *path,
		    int root)
{
	struct debug_search search = { .id = id, .roots = { root < 0 ? OUR_ROOT : root }, 1 };
	char *plain;

	if (is_off(cache) || !id->size)
		return;
	plain = path_before_deletion(path);
	search.path = plain;
	keep_file(cache, id, ENTRY_PROGRAM, fd, plain);
	keep_debug_files(cache, &search, fd);
	free(plain);
}

void cache_add_vdso(struct cache *cache)
{
	int fd = is_off(cache) ? -1 : vdso_open_ours();
	struct build_id id;

	if (build_id_of_file(&id, fd))
		keep_file(cache, &id, ENTRY_PROGRAM, fd, "the vDSO");
	close_if_open(fd);
}

/* Counted from the start, they hold for every boot and give no address away. */
static void keep_symbols(struct cache *cache, const struct build_id *id,
			 const struct symbols *symbols, uint64_t base, const char *what)
{
	size_t size;
	char *text = listing_format(symbols, base, &size);

	keep_bytes(cache, id, ENTRY_SYMBOLS, text, size, what);
	free(text);
}

/* Where addresses are hidden there is nothing to keep, and the recorder has said so. */
void cache_add_kernel(struct cache *cache, const char *module)
{
	struct loaded_module loaded;
	const struct symbols *symbols;
	struct symbols kernel = {};
	struct build_id id;

	if (is_off(cache) || !build_id_of_kernel(&id, module) ||
	    has_entry(cache, &id, ENTRY_SYMBOLS))
		return;
	if (!module || !*module) {
		kallsyms_read_kernel(&cache->kallsyms, &kernel);
		if (kernel.spans.nr)
			keep_symbols(cache, &id, &kernel, kernel.spans.spans[0].start, "the kernel");
		symbols_free(&kernel);
	} else if (kallsyms_find_module(module, &loaded) && loaded.base && loaded.id.size) {
		symbols = kallsyms_read_module(&cache->kallsyms, module, &loaded);
		if (symbols)
			keep_symbols(cache, &loaded.id, symbols, loaded.base, module);
	}
}

/* A map can have gigabytes, and may be changing. So the id is that of the copy. */
bool cache_add_jit_map(struct cache *cache, int fd, struct build_id *id)
{
	static const char what[] = "a JIT's map";
	struct stat status;
	struct draft draft;
	bool copied;

	*id = (struct build_id){};
	if (is_off(cache) || fstat(fd, &status) || !status.st_size)
		return false;
	if (status.st_size > UINT32_MAX) {
		complain(cache, what, "it has 4 GiB or more", "restart the JIT, and record again");
		return false;
	}
	if (!begin_entry(cache, &draft, status.st_size, what))
		return false;
	copied = copy_file(draft.fd, fd, status.st_size) && build_id_of_contents(id, draft.fd);
	if (!end_entry(cache, &draft, copied, id, ENTRY_JIT_MAP, what))
		*id = (struct build_id){};
	return id->size;
}

void cache_flush(struct cache *cache)
{
	if (!cache)
		return;
	if (cache->added)
		store_trim(&cache->store);
	cache->added = 0;
	kallsyms_free(&cache->kallsyms);
}

void cache_close(struct cache *cache)
{
	if (!cache)
		return;
	store_trim(&cache->store);
	store_close(&cache->store);
	kallsyms_free(&cache->kallsyms);
	free(cache);
}
