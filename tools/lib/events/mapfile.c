// SPDX-License-Identifier: MIT
/* mapfile.csv, which tells each CPU's lists in Intel's tree and in Linux's. */
#include <limits.h>
#include <regex.h>
#include <string.h>

#include "events/db.h"
#include "events/failure.h"

#define LINE_SIZE	1024

enum column { PATTERN, VERSION, PATH, KIND, CORE_TYPE, NATIVE_MODEL, ROLE, NR_COLUMNS };

static void split(char *line, const char *columns[NR_COLUMNS])
{
	if (!strncmp(line, "\xef\xbb\xbf", 3))
		line += 3;
	for (int i = 0; i < NR_COLUMNS; i++) {
		char *cell = line ? strsep(&line, ",") : NULL;

		if (cell) {
			cell += strspn(cell, PMUCTL_BLANKS "\"");
			cell[strcspn(cell, PMUCTL_BLANKS "\"")] = '\0';
		}
		columns[i] = cell ? cell : "";
	}
}

/* A pattern may leave out the stepping, which is the last part. */
static bool matches(const char *pattern, const char *id)
{
	const char *stepping = strrchr(id, '-');
	regmatch_t match;
	regex_t regex;
	bool found;

	if (!*pattern || *pattern == '#' || regcomp(&regex, pattern, REG_EXTENDED))
		return false;
	found = !regexec(&regex, id, 1, &match, 0) && !match.rm_so &&
		(!id[match.rm_eo] || id + match.rm_eo == stepping);
	regfree(&regex);
	return found;
}

static bool has_role(const struct pmuctl_known_pmu *pmu, const char *role)
{
	static const char *const roles[][2] = {
		{ "Core", "cpu_core" }, { "Atom", "cpu_atom" }, { "LowPower_Atom", "cpu_lowpower" },
	};

	for (size_t i = 0; i < PMUCTL_NR(roles); i++) {
		if (pmuctl_same_name(role, roles[i][0]))
			return !strcmp(pmu->name, roles[i][1]);
	}
	return false;
}

/* The first row that fits is taken, as Linux's later ones are wider. */
static bool find_row(FILE *file, const struct pmuctl_known_pmu *pmu, const char *id,
		     const char *folder, char path[PATH_MAX])
{
	const char *columns[NR_COLUMNS];
	char line[LINE_SIZE];

	rewind(file);
	while (fgets(line, sizeof(line), file)) {
		split(line, columns);
		if ((!strcmp(columns[KIND], "core") ||
		     (!strcmp(columns[KIND], "hybridcore") && has_role(pmu, columns[ROLE]))) &&
		    matches(columns[PATTERN], id))
			return snprintf(path, PATH_MAX, "%s/%s", folder, columns[PATH]) < PATH_MAX;
	}
	return false;
}

int pmuctl_mapfile_visit(FILE *file, const char *folder, const struct pmuctl_machine *machine,
			 pmuctl_mapfile_visitor *visit, void *context)
{
	char id[PMUCTL_CPU_ID_SIZE] = "", path[PATH_MAX];
	bool found = false;
	int err = 0;

	pmuctl_for_each_known(pmu, machine) {
		if (err || !(pmu->flags & PMUCTL_PMU_CORE))
			continue;
		pmuctl_pmu_cpu_id(machine, pmu, id);
		if (!find_row(file, pmu, id, folder, path))
			continue;
		found = true;
		err = visit(context, path, machine->nr_cores > 1 ? pmu->name : "");
	}
	if (found)
		return err;
	return pmuctl_fail(ENOENT, "%s/mapfile.csv has no list for %s%s; get a newer one, or name a list itself",
			   folder, *id ? "this CPU, " : "a machine with no hardware PMU", id);
}
