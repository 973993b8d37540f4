// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>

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
	file = fopen(path, "we");
	if (!file)
		fail_to_write(path, errno);
	return file;
}

void page_finish(FILE *file, const char *path)
{
	if (file != stdout && (fflush(file) || ferror(file) || fclose(file)))
		fail_to_write(path, errno);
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

void page_write(FILE *file, const char *page, json_t *data)
{
	const char *mark = strstr(page, DATA_MARK);

	fwrite(page, 1, mark - page, file);
	if (json_dump_callback(data, write_json, file, JSON_COMPACT))
		check_memory(NULL);
	fputs(mark + strlen(DATA_MARK), file);
	json_decref(data);
}
