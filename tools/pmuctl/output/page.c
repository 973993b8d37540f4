// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output/page.h"
#include "profile/format.h"
#include "util/memory.h"

#define DATA_MARK "@DATA@"

/* By its contents, so that no link or other name for the input gets past. */
static bool is_recording(const char *path)
{
	struct stat status;
	FILE *file = !stat(path, &status) && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
	uint64_t magic;
	bool has_magic;

	if (!file)
		return false;
	has_magic = fread(&magic, sizeof(magic), 1, file) && magic == FILE_MAGIC;
	fclose(file);
	return has_magic;
}

FILE *page_create(const char *path)
{
	FILE *file;

	if (!strcmp(path, "-"))
		return stdout;
	if (is_recording(path))
		fail("%s is a recording, and the page would overwrite it; name a file such as page.html, and read a recording with -i",
		     path);
	file = fopen(path, "ae");
	if (!file)
		fail_to_write(path, errno);
	return file;
}

bool page_close(FILE *file, const char *path)
{
	bool failed;

	/* main() checks that one. */
	if (file == stdout)
		return true;
	failed = fflush(file) || ferror(file);
	if (!fclose(file) && !failed)
		return true;
	notice_write_error(path, errno);
	return false;
}

void page_finish(FILE *file, const char *path)
{
	if (!page_close(file, path))
		exit(EXIT_OUR_FAILURE);
}

/* Within a script element, nothing but '<' can mean something to HTML. */
static int write_json(const char *bytes, size_t size, void *file)
{
	for (const char *found; (found = memchr(bytes, '<', size)); bytes = found + 1) {
		fwrite(bytes, 1, found - bytes, file);
		fputs("\\u003c", file);
		size -= found + 1 - bytes;
	}
	fwrite(bytes, 1, size, file);
	return 0;
}

void page_write_head(FILE *file, const char *page)
{
	/* A pipe or a device has nothing to cut. */
	if (file != stdout && ftruncate(fileno(file), 0) && errno != EINVAL)
		notice("cannot empty the page's file, so the page follows what it holds");
	fwrite(page, 1, strstr(page, DATA_MARK) - page, file);
}

void page_write_json(FILE *file, json_t *value)
{
	if (json_dump_callback(value, write_json, file, JSON_COMPACT | JSON_ENCODE_ANY))
		check_memory(NULL);
	json_decref(value);
}

void page_write_tail(FILE *file, const char *page)
{
	fputs(strstr(page, DATA_MARK) + strlen(DATA_MARK), file);
}

void page_write(FILE *file, const char *page, json_t *data)
{
	page_write_head(file, page);
	page_write_json(file, data);
	page_write_tail(file, page);
}
