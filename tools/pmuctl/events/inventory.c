// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "events/failure.h"
#include "events/generic.h"
#include "events/inventory.h"
#include "events/names.h"
#include "measure/resolve.h"
#include "util/memory.h"

struct survey {
	const struct device *device;
	struct pmuctl_catalog *catalog;
	const struct words *patterns;
	inventory_visitor *visit;
	void *context;
	void *seen;	/* a tree of names */
	size_t nr;
};

/* The words that perf takes for a kind of event. */
static const char *class_of(const struct pmuctl_entry *entry)
{
	struct pmuctl_event event;

	if (entry->source != PMUCTL_SOURCE_GENERIC || !pmuctl_generic_find(entry->name, &event))
		return "pmu";
	if (event.type == PMUCTL_TYPE_CACHE)
		return "hwcache";
	return event.type == PMUCTL_TYPE_SOFTWARE ? "sw software" : "hw hardware";
}

static bool holds(const char *text, const char *part)
{
	for (; *text; text++) {
		if (pmuctl_after(text, part))
			return true;
	}
	return false;
}

static bool matches(const char *pattern, const struct pmuctl_entry *entry, const char *typed)
{
	const char *texts[] = { typed, entry->name, entry->alias ? entry->alias : "" };
	bool is_glob = strpbrk(pattern, "*?[");

	if (pmuctl_is_among(pattern, "hw hardware sw software hwcache pmu"))
		return pmuctl_is_among(pattern, class_of(entry));
	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		if (is_glob ? !fnmatch(pattern, texts[i], FNM_CASEFOLD) : holds(texts[i], pattern))
			return true;
	}
	return holds(entry->description, pattern);
}

static bool is_wanted(const struct words *patterns, const struct pmuctl_entry *entry,
		      const char *typed)
{
	for (size_t i = 0; i < patterns->nr; i++) {
		if (matches(patterns->words[i], entry, typed))
			return true;
	}
	return !patterns->nr;
}

static int compare_names(const void *a, const void *b)
{
	return strcasecmp(a, b);
}

/* Of two sources that have a name, the first is the one that resolves it. */
static bool is_new(struct survey *survey, const char *name)
{
	if (tfind(name, &survey->seen, compare_names))
		return false;
	return check_memory(tsearch(copy_string(name), &survey->seen, compare_names));
}

/* Those that the caller has no right to are there all the same. */
static bool is_present(const struct device *device, const struct pmuctl_event *event)
{
	enum pmuctl_reason reason = device_check_event(device, *event);

	return !reason || reason == PMUCTL_REASON_BAD_MODE || reason == PMUCTL_REASON_SHARED_DENIED;
}

static const struct pmuctl_known_pmu *pmu_of(const struct pmuctl_machine *machine,
					     const struct pmuctl_event *event)
{
	/* It counts on every kind of core, which an encoding with one's name would not. */
	if (!event->pmu && machine->nr_cores > 1)
		return NULL;
	pmuctl_for_each_known(pmu, machine) {
		if (event->type == PMUCTL_TYPE_RAW &&
		    (event->pmu ? pmu->id == event->pmu : pmu->flags & PMUCTL_PMU_CORE))
			return pmu;
	}
	return NULL;
}

static char *spell_encoding(const struct pmuctl_known_pmu *pmu, const struct pmuctl_event *event)
{
	struct pmuctl_event rest = *event;
	const char *comma = "";
	char *text;
	size_t size;
	FILE *out;

	if (!pmu)
		return format_string("type=%u,config=%#llx", event->type, event->config);
	out = check_memory(open_memstream(&text, &size));
	fprintf(out, "%s/", pmu->name);
	for (size_t i = 0; i < pmu->fields.nr; i++)
		pmuctl_field_set(&pmu->fields.all[i], 0, &rest);
	if (rest.config || !pmu->fields.nr) {
		fprintf(out, "config=%#llx", rest.config);
		comma = ",";
	}
	for (size_t i = 0; i < pmu->fields.nr; i++) {
		unsigned long long value = pmuctl_field_get(&pmu->fields.all[i], event);

		if (value || !i) {
			fprintf(out, "%s%s=%#llx", comma, pmu->fields.all[i].name, value);
			comma = ",";
		}
	}
	fputc('/', out);
	return check_memory(fclose(out) ? NULL : text);
}

static const char *kind_of(enum pmuctl_source source, const struct pmuctl_event *event)
{
	if (source == PMUCTL_SOURCE_DRIVER)
		return "PMU event";
	if (source != PMUCTL_SOURCE_GENERIC)
		return source == PMUCTL_SOURCE_LIST ? "Vendor event, from a list" :
						      "Vendor event, from libpfm4";
	if (event->type != PMUCTL_TYPE_SOFTWARE)
		return event->type == PMUCTL_TYPE_CACHE ? "Hardware cache event" : "Hardware event";
	return event_is_clock(event->type, event->config) ? "Software event" :
							    "Software event, counted only";
}

static void report(struct survey *survey, const struct pmuctl_entry *entry,
		   const struct pmuctl_spec *spec)
{
	const struct pmuctl_known_pmu *pmu = pmu_of(&survey->catalog->machine, &spec->event);
	char *encoding = spell_encoding(pmu, &spec->event);

	survey->nr++;
	survey->visit(survey->context, &(struct inventory_item){
		spec->name, entry->alias, kind_of(entry->source, &spec->event), entry->description,
		pmu ? pmu->name : NULL, encoding, spec
	});
	free(encoding);
}

/* It goes the way of an event that a user types, so what is shown is what would be counted. */
static void try_entry(struct survey *survey, const struct pmuctl_entry *entry, const char *pmu)
{
	char *typed = pmu ? format_string("%s/%s/", pmu, entry->name) : copy_string(entry->name);
	struct pmuctl_specs parsed = {};

	if (is_wanted(survey->patterns, entry, typed) && is_new(survey, typed) &&
	    !pmuctl_parse(&parsed, typed) && parsed.nr == 1) {
		struct pmuctl_spec *spec = parsed.specs;
		bool is_hidden = entry->source != PMUCTL_SOURCE_GENERIC && !spec->text;

		if (!is_hidden && !pmuctl_resolve(survey->catalog, spec) &&
		    is_present(survey->device, &spec->event))
			report(survey, entry, spec);
	}
	pmuctl_specs_truncate(&parsed, 0);
	free(typed);
}

static void take_entry(void *context, const struct pmuctl_entry *entry)
{
	struct survey *survey = context;
	const struct pmuctl_machine *machine = &survey->catalog->machine;
	struct pmuctl_event ignored;

	/* A core's raw twins of the generic events would only repeat them. */
	if (entry->source == PMUCTL_SOURCE_DRIVER && pmuctl_generic_find(entry->name, &ignored))
		return;
	if (entry->source != PMUCTL_SOURCE_LIST || entry->pmu || machine->nr_cores == 1) {
		try_entry(survey, entry, entry->pmu);
		return;
	}
	pmuctl_for_each_known(pmu, machine) {
		if (pmu->flags & PMUCTL_PMU_CORE)
			try_entry(survey, entry, pmu->name);
	}
}

size_t inventory_visit(const struct device *device, const struct words *patterns,
		       inventory_visitor *visit, void *context)
{
	struct survey survey = { device, resolve_catalog(device), patterns, visit, context };

	if (pmuctl_catalog_load_default(survey.catalog))
		fail("%s", pmuctl_failure());
	pmuctl_catalog_visit(survey.catalog, take_entry, &survey);
	tdestroy(survey.seen, free);
	return survey.nr;
}
