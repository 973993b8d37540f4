// SPDX-License-Identifier: MIT
/* Finds the files of an event list. */
#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "events/db.h"
#include "events/failure.h"

/* In Linux's tree, a CPU's folder is this far below Arm's standard events at most. */
#define MAX_DEPTH	3

struct loader {
	struct pmuctl_db *db;
	const struct pmuctl_machine *machine;
};

void pmuctl_db_truncate(struct pmuctl_db *db, size_t nr)
{
	for (; db->nr > nr; db->nr--) {
		free(db->events[db->nr - 1].name);
		free(db->events[db->nr - 1].description);
	}
	if (!nr) {
		free(db->events);
		db->events = NULL;
	}
}

static int fail_to_open(const char *path)
{
	int error = errno;

	return pmuctl_fail(error, "cannot open the event list %s: %s; check its path", path,
			   strerror(error));
}

static FILE *open_in(const char *folder, const char *name, char path[PATH_MAX])
{
	if (snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX)
		return fopen(path, "re");
	errno = ENAMETOOLONG;
	return NULL;
}

/* Intel's files for a hybrid tell their kind of core only by their names. */
static const char *pmu_by_file_name(const struct pmuctl_machine *machine, const char *path)
{
	const char *name = basename(path);

	if (machine->nr_cores < 2)
		return "";
	if (strstr(name, "arrowlake_crestmont_core"))
		return "cpu_lowpower";
	return strstr(name, "cove_core") ? "cpu_core" : strstr(name, "mont_core") ? "cpu_atom" : "";
}

static int load_file(const struct loader *loader, FILE *file, const char *path, const char *pmu)
{
	int err;

	if (!file)
		return fail_to_open(path);
	err = pmuctl_db_read(loader->db, file, path,
			     *pmu ? pmu : pmu_by_file_name(loader->machine, path));
	fclose(file);
	return err;
}

static int is_list(const struct dirent *entry)
{
	const char *dot = strrchr(entry->d_name, '.');

	return *entry->d_name != '.' && dot && pmuctl_same_name(dot, ".json");
}

static int load_folder(const struct loader *loader, const char *folder, const char *pmu)
{
	struct dirent **entries;
	int nr = scandir(folder, &entries, is_list, versionsort), err = 0;
	char path[PATH_MAX];

	if (nr < 0)
		return fail_to_open(folder);
	for (int i = 0; i < nr; i++) {
		const char *name = entries[i]->d_name;

		err = err ?: load_file(loader, open_in(folder, name, path), path, pmu);
		free(entries[i]);
	}
	free(entries);
	return err;
}

static int load_standard(struct pmuctl_db *standard, const struct pmuctl_machine *machine,
			 const char *folder)
{
	static const char *const names[] = { "common-and-microarch.json", "recommended.json" };
	struct loader loader = { standard, machine };
	char name[64], path[PATH_MAX];
	int err = 0;

	for (int depth = 0; depth <= MAX_DEPTH; depth++) {
		for (size_t i = 0; !err && i < PMUCTL_NR(names); i++) {
			FILE *file;

			snprintf(name, sizeof(name), "%.*s%s", 3 * depth, "../../../", names[i]);
			file = open_in(folder, name, path);
			if (file)
				err = load_file(&loader, file, path, "");
		}
	}
	return err;
}

static int follow_reference(struct pmuctl_db_event *event, const struct pmuctl_db *standard,
			    const char *folder)
{
	for (size_t i = 0; i < standard->nr; i++) {
		const struct pmuctl_db_event *known = &standard->events[i];

		if (known->is_reference || !pmuctl_same_name(known->name, event->name))
			continue;
		memcpy(event->values, known->values, sizeof(event->values));
		event->needs = known->needs;
		event->is_reference = false;
		if (*event->description)
			return 0;
		free(event->description);
		event->description = strdup(known->description);
		return event->description ? 0 : pmuctl_fail_for_memory();
	}
	return pmuctl_fail(ENOENT, "a list in %s refers to Arm's standard event %s; keep Linux's common-and-microarch.json and recommended.json beside or above it",
			   folder, event->name);
}

static int follow_references(const struct loader *loader, size_t first, const char *folder)
{
	struct pmuctl_db standard = {}, *db = loader->db;
	int err = 0;

	for (size_t i = first; !err && i < db->nr; i++) {
		if (!db->events[i].is_reference)
			continue;
		if (!standard.nr)
			err = load_standard(&standard, loader->machine, folder);
		err = err ?: follow_reference(&db->events[i], &standard, folder);
	}
	pmuctl_db_truncate(&standard, 0);
	return err;
}

static int load_path(void *context, const char *path, const char *pmu)
{
	const struct loader *loader = context;
	int length = (int)(basename(path) - path);
	size_t first = loader->db->nr;
	char folder[PATH_MAX];
	struct stat status;

	if (stat(path, &status))
		return fail_to_open(path);
	if (S_ISDIR(status.st_mode))
		return load_folder(loader, path, pmu) ?: follow_references(loader, first, path);
	snprintf(folder, sizeof(folder), "%.*s.", length, path);
	return load_file(loader, fopen(path, "re"), path, pmu) ?:
	       follow_references(loader, first, folder);
}

int pmuctl_db_load(struct pmuctl_db *db, const struct pmuctl_machine *machine, const char *path)
{
	struct loader loader = { db, machine };
	char map_path[PATH_MAX];
	FILE *map = *path ? open_in(path, "mapfile.csv", map_path) : NULL;
	size_t first = db->nr;
	int err;

	if (map) {
		err = pmuctl_mapfile_visit(map, path, machine, load_path, &loader);
		fclose(map);
	} else {
		err = load_path(&loader, path, "");
	}
	if (!err && db->nr == first)
		err = pmuctl_fail(ENOENT, "%s has no events; give a CPU's JSON event list, its folder, or a folder with a mapfile.csv",
				  path);
	if (err)
		pmuctl_db_truncate(db, first);
	return err;
}
