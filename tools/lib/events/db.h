/* SPDX-License-Identifier: MIT */
/* The vendors' published event lists. */
#ifndef LIBPMUCTL_EVENTS_DB_H
#define LIBPMUCTL_EVENTS_DB_H

#include <stdio.h>

#include "events/machine.h"

/* The fields that a list can set. pmuctl_db_terms has their names. */
enum pmuctl_db_field {
	PMUCTL_DB_EVENT,
	PMUCTL_DB_UMASK,
	PMUCTL_DB_CMASK,
	PMUCTL_DB_INV,
	PMUCTL_DB_EDGE,
	PMUCTL_DB_ANY,
	PMUCTL_DB_EQ,
	PMUCTL_DB_OFFCORE,
	PMUCTL_DB_LDLAT,
	PMUCTL_DB_FRONTEND,
	PMUCTL_DB_OTHER_REGISTER,
	PMUCTL_DB_NR_FIELDS,
};

extern const char *const pmuctl_db_terms[PMUCTL_DB_NR_FIELDS];

struct pmuctl_db_event {
	char *name;		/* in lower case */
	char *description;
	char pmu[PMUCTL_NAME_SIZE];	/* empty if the list does not say */
	bool is_uncore;		/* then the rest is not read */
	bool is_reference;	/* to one of Arm's standard events, whose code is elsewhere */
	uint32_t needs;		/* a bit for each field that the PMU must have */
	uint64_t values[PMUCTL_DB_NR_FIELDS];
	uint64_t counters;
};

struct pmuctl_db {
	struct pmuctl_db_event *events;
	size_t nr;
};

/* A file, a folder of files, or a tree with a mapfile.csv. After a failure, nothing was added. */
int pmuctl_db_load(struct pmuctl_db *db, const struct pmuctl_machine *machine, const char *path);
/* Frees those from the index nr on. */
void pmuctl_db_truncate(struct pmuctl_db *db, size_t nr);
/* Adds one file's events, which may be none. Those that name no PMU are for pmu. */
int pmuctl_db_read(struct pmuctl_db *db, FILE *file, const char *path, const char *pmu);

typedef int pmuctl_mapfile_visitor(void *context, const char *path, const char *pmu);

/* Visits the lists for this machine's cores. pmu is empty unless they are of several kinds. */
int pmuctl_mapfile_visit(FILE *file, const char *folder, const struct pmuctl_machine *machine,
			 pmuctl_mapfile_visitor *visit, void *context);

#endif
