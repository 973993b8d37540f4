/* SPDX-License-Identifier: MIT */
/* All the names of one machine's events: generic, listed, the drivers' and libpfm4's. */
#ifndef LIBPMUCTL_EVENTS_CATALOG_H
#define LIBPMUCTL_EVENTS_CATALOG_H

#include "events/db.h"
#include "events/spec.h"

/* It starts as zeros. The caller reads the machine, and loads any lists. */
struct pmuctl_catalog {
	struct pmuctl_machine machine;
	struct pmuctl_db db;
};

enum pmuctl_source {
	PMUCTL_SOURCE_GENERIC,
	PMUCTL_SOURCE_DRIVER,
	PMUCTL_SOURCE_LIST,
	PMUCTL_SOURCE_LIBPFM,
};

struct pmuctl_entry {
	enum pmuctl_source source;
	const char *name;
	const char *description;	/* may be empty */
	const char *alias;		/* or NULL */
	const char *pmu;		/* or NULL, if it is for any core */
};

/* What a name means on one PMU. */
struct pmuctl_meaning {
	struct pmuctl_event event;	/* its type, configs and counters */
	const struct pmuctl_event_info *own;	/* if the name is the driver's */
	unsigned int asked;
	bool is_from_libpfm;
};

typedef void pmuctl_entry_visitor(void *context, const struct pmuctl_entry *entry);

void pmuctl_catalog_free(struct pmuctl_catalog *catalog);
/* Loads the list that PMUCTL_EVENT_DB names, unless there is one already. */
int pmuctl_catalog_load_default(struct pmuctl_catalog *catalog);
void pmuctl_catalog_visit(const struct pmuctl_catalog *catalog, pmuctl_entry_visitor *visit,
			  void *context);
/*
 * Returns 1, or 0 if the PMU has no such name, or an error. is_chosen says that
 * the user named this PMU. Generic names are not looked up.
 */
int pmuctl_catalog_find(struct pmuctl_catalog *catalog, const struct pmuctl_known_pmu *pmu,
			bool is_chosen, const char *name, struct pmuctl_meaning *meaning);
/* Says why the PMU, or with NULL any, lacks the name, and what is near. Returns the error. */
int pmuctl_catalog_fail(const struct pmuctl_catalog *catalog, const struct pmuctl_known_pmu *pmu,
			const char *name);

/* Completes an event that is pending. It leaves the period, and all flags but modes, alone. */
int pmuctl_resolve(struct pmuctl_catalog *catalog, struct pmuctl_spec *spec);

#endif
