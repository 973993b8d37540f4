// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "regions/output.h"
#include "regions/text.h"

static bool choose_format(struct pmuctl_output *output, const char *format)
{
	if (!strcasecmp(format, "table"))
		output->print = pmuctl_summary_print_table;
	else if (!strcasecmp(format, "csv"))
		output->print = pmuctl_summary_print_csv;
	else if (!strcasecmp(format, "json"))
		output->print = pmuctl_summary_print_json;
	else
		return false;
	return true;
}

/* The last dot of the file's own name, or else its end. */
static const char *extension_of(const char *path)
{
	const char *base = basename(path), *dot = strrchr(base, '.');

	return dot && dot != base ? dot : strchr(base, '\0');
}

int pmuctl_output_choose(struct pmuctl_output *output)
{
	const char *name = secure_getenv("PMUCTL_OUTPUT"), *format = secure_getenv("PMUCTL_FORMAT");

	*output = (struct pmuctl_output){ pmuctl_summary_print_table };
	if (name && *name) {
		output->name = strdup(name);
		if (!output->name)
			return -ENOMEM;
		if (*name != '/')
			output->directory = getcwd(NULL, 0);
		if (*extension_of(name))
			choose_format(output, extension_of(name) + 1);
	}
	if (format && *format && !choose_format(output, format))
		pmuctl_tell("PMUCTL_FORMAT=", format, " is ignored; use table, csv or json\n");
	return 0;
}

static char *close_text(FILE *file, char **text)
{
	bool has_failed = ferror(file);

	if (!fclose(file) && !has_failed)
		return *text;
	free(*text);
	return NULL;
}

static char *path_of(const struct pmuctl_output *output, bool needs_pid)
{
	const char *extension = extension_of(output->name);
	char *path = NULL;
	size_t size;
	FILE *file = open_memstream(&path, &size);

	if (!file)
		return NULL;
	if (output->directory)
		fprintf(file, "%s/", output->directory);
	for (const char *at = output->name;; at++) {
		if (at == extension && needs_pid)
			fprintf(file, ".%d", getpid());
		if (!*at)
			return close_text(file, &path);
		if (at[0] == '%' && at[1] == 'p') {
			fprintf(file, "%d", getpid());
			at++;
		} else {
			fputc(*at, file);
		}
	}
}

static bool is_behind(FILE *stream, const struct stat *file)
{
	struct stat own;

	return !fstat(fileno(stream), &own) && own.st_dev == file->st_dev &&
	       own.st_ino == file->st_ino;
}

static int put(FILE *file, const char *text)
{
	return fputs(text, file) < 0 || fflush(file) ? -errno : 0;
}

static int put_at(const char *path, const char *text)
{
	FILE *file = fopen(path, "we");
	int err;

	if (!file)
		return -errno;
	err = put(file, text);
	return fclose(file) && !err ? -errno : err;
}

/* Replaces *path if it is the parent's. */
static int deliver(const struct pmuctl_output *output, char **path, const char *text,
		   bool is_forked)
{
	struct stat file;
	bool exists = !stat(*path, &file);

	/* To open these anew, as /dev/stdout, would cut off what the program has written. */
	if (!strcmp(output->name, "-") || (exists && is_behind(stdout, &file)))
		return put(stdout, text);
	if (exists && is_behind(stderr, &file))
		return put(stderr, text);

	if (is_forked && !strstr(output->name, "%p") && (!exists || S_ISREG(file.st_mode))) {
		free(*path);
		*path = path_of(output, true);
	}
	return *path ? put_at(*path, text) : -ENOMEM;
}

static int write_file(const struct pmuctl_output *output, const char *text, bool is_forked)
{
	char *path = path_of(output, false);
	int err = path ? deliver(output, &path, text, is_forked) : -ENOMEM;

	if (err) {
		pmuctl_tell("cannot write ", path ?: output->name,
			    ": %s; the summary follows, and PMUCTL_OUTPUT can name another file\n",
			    strerror(-err));
		put(stderr, text);
	}
	free(path);
	return err;
}

/* It is written in one piece, as other threads and processes may be writing too. */
int pmuctl_output_write(const struct pmuctl_output *output, const struct pmuctl_summary *summary,
			bool is_forked)
{
	char *text = NULL;
	size_t size;
	FILE *file = open_memstream(&text, &size);
	int err;

	if (!file)
		return -ENOMEM;
	err = output->print(file, summary);
	if (!close_text(file, &text))
		return -ENOMEM;
	if (!err)
		err = output->name ? write_file(output, text, is_forked) : put(stderr, text);
	free(text);
	return err;
}
