// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "names/files.h"
#include "names/home.h"
#include "names/store.h"
#include "util/memory.h"
#include "util/text.h"

#define DEFAULT_LIMIT	(2ULL << 30)
#define DRAFT_SUFFIX	".draft"
#define NAME_SIZE	(BUILD_ID_TEXT_SIZE + 16)
#define LOCKING_SECONDS	60

static const char *const suffixes[] = {
	[ENTRY_PROGRAM] = ".program",
	[ENTRY_DEBUG] = ".debug",
	[ENTRY_SYMBOLS] = ".symbols",
	[ENTRY_JIT_MAP] = ".map",
};

struct entry {
	struct timespec used;
	uint64_t size;
	char name[NAME_SIZE];
};

/* Such as 500M, 2g or 1GiB. */
static bool parse_size(const char *text, uint64_t *size)
{
	static const char units[] = "kmgt";
	const char *unit;
	int shift = 0;

	if (!text_take_number(&text, UINT64_MAX, size))
		return false;
	unit = *text ? strchr(units, *text | ('a' - 'A')) : NULL;
	if (unit) {
		shift = 10 * (int)(unit - units + 1);
		text += strcasecmp(text + 1, "ib") ? 1 : 2;
	}
	if ((*text && strcasecmp(text, "b") != 0) || *size > UINT64_MAX >> shift)
		return false;
	*size <<= shift;
	return true;
}

char *store_open(struct store *store, bool create)
{
	const char *size = getenv("PMUCTL_BUILDID_SIZE");

	*store = (struct store){ -1, NULL, DEFAULT_LIMIT };
	if (size && *size && !parse_size(size, &store->limit))
		return format_string("PMUCTL_BUILDID_SIZE is '%s'; give a size such as 500M or 2G, or 0",
				     size);
	if (!store->limit)
		return NULL;
	store->path = home_cache_path();
	if (!store->path)
		return copy_string("you have no home directory; set PMUCTL_BUILDID_DIR");
	store->directory = home_open_private(store->path, create);
	if (store->directory >= 0)
		return NULL;
	return format_string("%s: %s; set PMUCTL_BUILDID_DIR to a directory of your own",
			     store->path,
			     errno == EPERM ? "another user owns it or can write to it" :
					      strerror(errno));
}

/* Padded, so that an id finds its entry whether or not perf has padded it. */
static const char *name_entry(const struct build_id *id, const char *suffix, char *name)
{
	struct build_id padded = *id;

	padded.size = BUILD_ID_SIZE;
	build_id_text(&padded, name);
	memcpy(name + BUILD_ID_TEXT_SIZE - 1, suffix, strlen(suffix) + 1);
	return name;
}

int store_find(const struct store *store, const struct build_id *id, enum entry_kind kind)
{
	char name[NAME_SIZE];
	struct stat status;
	int fd;

	if (store->directory < 0 || !id->size)
		return -1;
	fd = open_regular(store->directory, "%s", name_entry(id, suffixes[kind], name));
	/* A power cut can leave one empty. */
	if (fd < 0 || fstat(fd, &status) || !status.st_size) {
		close_if_open(fd);
		return -1;
	}
	futimens(fd, NULL);
	return fd;
}

bool store_begin(const struct store *store, struct draft *draft)
{
	struct build_id random = {};

	if (getrandom(random.bytes, sizeof(random.bytes), GRND_INSECURE) < 0)
		return false;
	name_entry(&random, DRAFT_SUFFIX, draft->name);
	draft->fd = openat(store->directory, draft->name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC,
			   0600);
	if (draft->fd < 0)
		return false;
	/* The lock tells others that its writer lives. */
	flock(draft->fd, LOCK_EX);
	return true;
}

bool store_commit(const struct store *store, struct draft *draft, const struct build_id *id,
		  enum entry_kind kind)
{
	char name[NAME_SIZE];

	/* A network file system reports a full disk when any descriptor is closed. */
	if (close(dup(draft->fd)) || renameat(store->directory, draft->name, store->directory,
					      name_entry(id, suffixes[kind], name))) {
		store_abandon(store, draft);
		return false;
	}
	close(draft->fd);
	return true;
}

void store_abandon(const struct store *store, struct draft *draft)
{
	int error = errno;

	unlinkat(store->directory, draft->name, 0);
	close(draft->fd);
	errno = error;
}

static bool has_suffix(const char *name, const char *suffix)
{
	return strspn(name, "0123456789abcdef") == BUILD_ID_TEXT_SIZE - 1 &&
	       !strcmp(name + BUILD_ID_TEXT_SIZE - 1, suffix);
}

static bool is_entry(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++) {
		if (has_suffix(name, suffixes[i]))
			return true;
	}
	return false;
}

static void delete_if_dead(const struct store *store, const char *name, const struct stat *status)
{
	int fd;

	/* Its writer may be about to lock it. */
	if (!status->st_size && time(NULL) - status->st_mtime < LOCKING_SECONDS)
		return;
	fd = open_regular(store->directory, "%s", name);
	if (fd >= 0 && !flock(fd, LOCK_SH | LOCK_NB))
		unlinkat(store->directory, name, 0);
	close_if_open(fd);
}

static int compare_latest_first(const void *a, const void *b)
{
	const struct timespec *left = &((const struct entry *)a)->used;
	const struct timespec *right = &((const struct entry *)b)->used;

	if (left->tv_sec != right->tv_sec)
		return left->tv_sec > right->tv_sec ? -1 : 1;
	return (int)(right->tv_nsec - left->tv_nsec);
}

static size_t list_entries(const struct store *store, struct entry **entries)
{
	DIR *directory = fdopendir(openat(store->directory, ".", O_DIRECTORY | O_CLOEXEC));
	const struct dirent *file;
	struct stat status;
	size_t nr = 0;

	if (!directory)
		return 0;
	while ((file = readdir(directory))) {
		if (fstatat(store->directory, file->d_name, &status, AT_SYMLINK_NOFOLLOW) ||
		    !S_ISREG(status.st_mode))
			continue;
		if (has_suffix(file->d_name, DRAFT_SUFFIX))
			delete_if_dead(store, file->d_name, &status);
		if (!is_entry(file->d_name))
			continue;
		*entries = grow(*entries, nr, sizeof(**entries));
		(*entries)[nr] = (struct entry){ status.st_mtim, status.st_size };
		memcpy((*entries)[nr++].name, file->d_name, strlen(file->d_name));
	}
	closedir(directory);
	return nr;
}

void store_trim(const struct store *store)
{
	struct entry *entries = NULL;
	size_t nr = store->directory < 0 ? 0 : list_entries(store, &entries);
	uint64_t total = 0;

	if (nr)
		qsort(entries, nr, sizeof(*entries), compare_latest_first);
	for (size_t i = 0; i < nr; i++) {
		total += entries[i].size;
		if (total > store->limit)
			unlinkat(store->directory, entries[i].name, 0);
	}
	free(entries);
}

void store_close(struct store *store)
{
	close_if_open(store->directory);
	free(store->path);
}

int store_find_perfs(const struct build_id *id, const char *file)
{
	char *cache = home_perf_cache_path(), text[BUILD_ID_TEXT_SIZE];
	struct build_id shorter = *id;
	int fd = -1;

	/* The recording may have padded the id, and the cache not. */
	while (cache && shorter.size) {
		build_id_text(&shorter, text);
		fd = open_regular(OUR_ROOT, "%s/.build-id/%.2s/%s/%s", cache, text, text + 2, file);
		if (fd >= 0 || shorter.bytes[--shorter.size])
			break;
	}
	free(cache);
	return fd;
}
