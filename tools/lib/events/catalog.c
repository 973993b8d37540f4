// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "events/catalog.h"
#include "events/failure.h"
#include "events/generic.h"
#include "events/nearest.h"
#include "events/perf_only.h"
#include "events/pfm.h"

#define GIVE_A_LIST "the vendor's event list to --event-db or PMUCTL_EVENT_DB"

/* In perf, Intel's fixed counters go by these names too. libpfm4 has them for few CPUs. */
static const char *const fixed_names[][2] = {
	{ "inst_retired.any", "instructions" },
	{ "cpu_clk_unhalted.thread cpu_clk_unhalted.core", "cpu-cycles" },
	{ "cpu_clk_unhalted.ref_tsc", "ref-cycles" },
	{ "topdown.slots", "slots" },
};

struct pfm_visit {
	pmuctl_entry_visitor *visit;
	void *context;
};

void pmuctl_catalog_free(struct pmuctl_catalog *catalog)
{
	pmuctl_machine_free(&catalog->machine);
	pmuctl_db_truncate(&catalog->db, 0);
}

int pmuctl_catalog_load_default(struct pmuctl_catalog *catalog)
{
	const char *path = secure_getenv("PMUCTL_EVENT_DB");

	if (catalog->db.nr || !catalog->machine.nr_cores || !path || !*path)
		return 0;
	return pmuctl_db_load(&catalog->db, &catalog->machine, path);
}

static void visit_pfm(void *context, const char *name, const char *description)
{
	const struct pfm_visit *outer = context;

	outer->visit(outer->context,
		     &(struct pmuctl_entry){ PMUCTL_SOURCE_LIBPFM, name, description });
}

void pmuctl_catalog_visit(const struct pmuctl_catalog *catalog, pmuctl_entry_visitor *visit,
			  void *context)
{
	struct pmuctl_generic generic;

	for (unsigned int i = 0; pmuctl_generic_at(i, &generic); i++)
		visit(context, &(struct pmuctl_entry){
			PMUCTL_SOURCE_GENERIC, generic.name, generic.description, generic.alias
		});
	pmuctl_for_each_known(pmu, &catalog->machine) {
		for (size_t i = 0; i < pmu->events.nr; i++)
			visit(context, &(struct pmuctl_entry){
				PMUCTL_SOURCE_DRIVER, pmu->events.all[i].name, "", NULL, pmu->name
			});
	}
	for (size_t i = 0; i < catalog->db.nr; i++) {
		const struct pmuctl_db_event *event = &catalog->db.events[i];

		if (!event->is_uncore)
			visit(context, &(struct pmuctl_entry){
				PMUCTL_SOURCE_LIST, event->name, event->description, NULL,
				*event->pmu ? event->pmu : NULL
			});
	}
	if (catalog->machine.nr_cores)
		pmuctl_pfm_visit(visit_pfm, &(struct pfm_visit){ visit, context });
}

static int fail_for_need(const char *name, const char *term)
{
	return pmuctl_fail(EOPNOTSUPP, "%s needs %s, which is not supported; " PMUCTL_USE_PERF,
			   name, pmuctl_perf_only_term(term));
}

static int encode_listed(const struct pmuctl_db_event *listed, const struct pmuctl_known_pmu *pmu,
			 struct pmuctl_event *event)
{
	*event = (struct pmuctl_event){ PMUCTL_TYPE_RAW, .counters = listed->counters };
	for (size_t i = 0; i < PMUCTL_DB_NR_FIELDS; i++) {
		const char *term = pmuctl_db_terms[i];
		unsigned long long value = listed->values[i];
		const struct pmuctl_event_info *field = pmuctl_names_find(&pmu->fields, term);

		if (!(listed->needs & 1U << i))
			continue;
		if (!field && pmuctl_perf_only_term(term))
			return fail_for_need(listed->name, term);
		if (!field || value > pmuctl_field_most(field))
			return pmuctl_fail(ERANGE, "%s has %s=%#llx in the event list, which the PMU %s cannot hold; check that the list is for this CPU",
					   listed->name, term, value, pmu->name);
		pmuctl_field_set(field, value, event);
	}
	return 0;
}

static int find_listed(const struct pmuctl_catalog *catalog, const struct pmuctl_known_pmu *pmu,
		       bool is_chosen, const char *name, struct pmuctl_event *event)
{
	bool found = false;

	for (size_t i = 0; i < catalog->db.nr; i++) {
		const struct pmuctl_db_event *listed = &catalog->db.events[i];
		struct pmuctl_event encoded;
		int err;

		if (listed->is_uncore || !pmuctl_same_name(listed->name, name) ||
		    (*listed->pmu && !pmuctl_same_name(listed->pmu, pmu->name)))
			continue;
		if (!*listed->pmu && !is_chosen && catalog->machine.nr_cores > 1)
			return pmuctl_fail(EINVAL, "the event list does not say which kind of core has %s; name its PMU, as in %s/%s/",
					   name, pmu->name, name);
		err = encode_listed(listed, pmu, &encoded);
		if (err)
			return err;
		if (found && (encoded.config != event->config || encoded.config1 != event->config1))
			return pmuctl_fail(EINVAL, "the event lists give %s two encodings; give only the list for this CPU",
					   name);
		*event = encoded;
		found = true;
	}
	return found;
}

static int find_own(const struct pmuctl_known_pmu *pmu, const char *name,
		    struct pmuctl_meaning *meaning)
{
	const struct pmuctl_event_info *own = pmuctl_names_find(&pmu->events, name);

	if (!own)
		return 0;
	meaning->event = (struct pmuctl_event){ own->type, 0, own->config, own->config1 };
	meaning->own = own;
	return 1;
}

static int find_fixed(const struct pmuctl_known_pmu *pmu, const char *name,
		      struct pmuctl_meaning *meaning)
{
	/* Only Intel has this field. */
	if (!pmuctl_names_find(&pmu->fields, "pc"))
		return 0;
	for (size_t i = 0; i < PMUCTL_NR(fixed_names); i++) {
		if (pmuctl_is_among(name, fixed_names[i][0]))
			return find_own(pmu, fixed_names[i][1], meaning);
	}
	return 0;
}

static int find_in_pfm(const struct pmuctl_catalog *catalog, const struct pmuctl_known_pmu *pmu,
		       const char *name, struct pmuctl_meaning *meaning)
{
	struct pmuctl_pfm_event found;
	const char *why;

	if (pmuctl_pfm_encode(name, &found, &why))
		return 0;
	/* It describes one kind of core, and does not say which. */
	if (catalog->machine.nr_cores > 1 && !found.is_architectural)
		return pmuctl_fail(EOPNOTSUPP, "libpfm4 cannot tell which kind of core has %s; give %s",
				   name, GIVE_A_LIST);
	if (found.config1 && !found.is_offcore)
		return fail_for_need(name, "precise");
	if (found.config1 && !pmuctl_names_find(&pmu->fields, "offcore_rsp"))
		return fail_for_need(name, "offcore_rsp");
	meaning->event = (struct pmuctl_event){ PMUCTL_TYPE_RAW, 0, found.config, found.config1 };
	meaning->asked = found.asked;
	meaning->is_from_libpfm = true;
	return 1;
}

int pmuctl_catalog_find(struct pmuctl_catalog *catalog, const struct pmuctl_known_pmu *pmu,
			bool is_chosen, const char *name, struct pmuctl_meaning *meaning)
{
	*meaning = (struct pmuctl_meaning){};
	if (find_own(pmu, name, meaning))
		return 1;
	if (!(pmu->flags & PMUCTL_PMU_CORE))
		return 0;
	return pmuctl_catalog_load_default(catalog) ?:
	       find_listed(catalog, pmu, is_chosen, name, &meaning->event) ?:
	       find_in_pfm(catalog, pmu, name, meaning) ?: find_fixed(pmu, name, meaning);
}

struct search {
	struct pmuctl_nearest nearest;
	const struct pmuctl_known_pmu *pmu;	/* or NULL for any */
};

static void offer(void *context, const struct pmuctl_entry *entry)
{
	struct search *search = context;
	const struct pmuctl_known_pmu *pmu = search->pmu;

	if (pmu && (entry->pmu ? !pmuctl_same_name(entry->pmu, pmu->name) :
				 !(pmu->flags & (PMUCTL_PMU_CORE | PMUCTL_PMU_SOFTWARE))))
		return;
	pmuctl_nearest_offer(&search->nearest, entry->name);
	if (entry->alias)
		pmuctl_nearest_offer(&search->nearest, entry->alias);
}

static const char *general_advice(const struct pmuctl_catalog *catalog,
				  const struct pmuctl_known_pmu *pmu)
{
	if (!catalog->machine.nr)
		return "only generic and raw events are known without access to " PMUCTL_DEVICE;
	if (!catalog->machine.nr_cores || catalog->db.nr ||
	    (pmu && !(pmu->flags & PMUCTL_PMU_CORE)))
		return "see 'pmuctl list'";
	if (!pmuctl_pfm_is_installed())
		return "for vendors' names, install libpfm4 (libpfm.so.4), or give " GIVE_A_LIST;
	return "see 'pmuctl list', or give " GIVE_A_LIST;
}

static const struct pmuctl_db_event *find_anywhere(const struct pmuctl_db *db, const char *name)
{
	for (size_t i = 0; i < db->nr; i++) {
		if (pmuctl_same_name(db->events[i].name, name))
			return &db->events[i];
	}
	return NULL;
}

int pmuctl_catalog_fail(const struct pmuctl_catalog *catalog, const struct pmuctl_known_pmu *pmu,
			const char *name)
{
	const struct pmuctl_db_event *listed = find_anywhere(&catalog->db, name);
	const char *ability = pmuctl_perf_only_event(name), *why, *advice;
	struct search search = { { name }, pmu };
	struct pmuctl_pfm_event ignored;

	if (listed && listed->is_uncore)
		ability = pmuctl_perf_only_pmu("uncore");
	if (ability)
		return pmuctl_fail(EOPNOTSUPP, "%s: %s is not supported; " PMUCTL_USE_PERF, name,
				   ability);
	if (listed && *listed->pmu)
		return pmuctl_fail(ENOENT, "the event list has %s only for %s; see 'pmuctl list'",
				   name, listed->pmu);

	pmuctl_catalog_visit(catalog, offer, &search);
	for (size_t i = 0; pmu && i < pmu->fields.nr; i++)
		pmuctl_nearest_offer(&search.nearest, pmu->fields.all[i].name);
	advice = pmuctl_nearest_advice(&search.nearest, general_advice(catalog, pmu));
	if (catalog->machine.nr_cores && pmuctl_pfm_encode(name, &ignored, &why) == -EINVAL)
		return pmuctl_fail(ENOENT, "libpfm4 refuses '%s': %s; %s", name, why, advice);
	if (pmu)
		return pmuctl_fail(ENOENT, "the PMU %s has no event '%s'; %s", pmu->name, name,
				   advice);
	return pmuctl_fail(ENOENT, "unknown event '%s'; %s", name, advice);
}
