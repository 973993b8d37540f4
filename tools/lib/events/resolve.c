// SPDX-License-Identifier: MIT
/* Works out a pending event on each PMU that it could be for, and makes one event of that. */
#include <stdlib.h>
#include <string.h>

#include "events/catalog.h"
#include "events/failure.h"
#include "events/generic.h"
#include "events/nearest.h"
#include "events/perf_only.h"
#include "events/pfm.h"
#include "events/terms.h"

static const struct pmuctl_event_info whole_words[] = {
	{ .name = "config", .config = UINT64_MAX },
	{ .name = "config1", .config1 = UINT64_MAX },
};

struct query {
	struct pmuctl_catalog *catalog;
	struct pmuctl_spec *spec;
	char head[PMUCTL_WORD_SIZE];
	const struct pmuctl_known_pmu *chosen;	/* the first PMU that answers to the head */
	size_t nr_chosen;
	char name[PMUCTL_WORD_SIZE];	/* the event's; empty if the terms are all there is */
	struct pmuctl_word place;	/* of that name */
	bool has_fields;

	/* On the PMUs that have it */
	struct pmuctl_meaning meaning;
	const struct pmuctl_known_pmu *first;
	size_t nr_found;
	size_t nr_cores;
	bool differs;
};

#define MISTAKE(query, word, ...) pmuctl_fail_at(EINVAL, (query)->spec->text, word, __VA_ARGS__)

static int place_failure(const struct query *query, struct pmuctl_word word, int err)
{
	pmuctl_note_place(query->spec->text, word);
	return err;
}

static const struct pmuctl_event_info *find_whole_word(const char *key)
{
	for (size_t i = 0; i < PMUCTL_NR(whole_words); i++) {
		if (pmuctl_same_name(key, whole_words[i].name))
			return &whole_words[i];
	}
	return NULL;
}

static bool is_term(const struct pmuctl_machine *machine, const char *key)
{
	pmuctl_for_each_known(pmu, machine) {
		if (pmuctl_names_find(&pmu->fields, key))
			return true;
	}
	return find_whole_word(key) || pmuctl_perf_only_term(key);
}

static int fail_at_pmu(const struct query *query)
{
	const char *ability = pmuctl_perf_only_pmu(query->head);
	const struct pmuctl_machine *machine = &query->catalog->machine;
	struct pmuctl_nearest nearest = { query->head };
	const struct pmuctl_spec *spec = query->spec;

	if (ability)
		return pmuctl_fail_at(EOPNOTSUPP, spec->text, spec->head,
				      "there is no PMU '%s' here: %s is not supported; %s",
				      query->head, ability, PMUCTL_USE_PERF);
	pmuctl_for_each_known(pmu, machine)
		pmuctl_nearest_offer(&nearest, pmu->name);
	if (machine->nr_cores > 1 && pmuctl_same_name(query->head, "cpu"))
		return pmuctl_fail_at(ENODEV, spec->text, spec->head,
				      "this machine has no PMU 'cpu', but one for each kind of core; see 'pmuctl info'");
	return pmuctl_fail_at(ENODEV, spec->text, spec->head, "this machine has no PMU '%s'; %s",
			      query->head, pmuctl_nearest_advice(&nearest, "see 'pmuctl info'"));
}

/* The head is a PMU if there is one of that name, and else the event. */
static void read_head(struct query *query)
{
	const struct pmuctl_machine *machine = &query->catalog->machine;
	const struct pmuctl_spec *spec = query->spec;

	pmuctl_word_copy(query->head, spec->text, spec->head);
	pmuctl_for_each_known(pmu, machine) {
		if (spec->has_slashes && pmuctl_pmu_answers_to(machine, pmu, query->head) &&
		    !query->nr_chosen++)
			query->chosen = pmu;
	}
	query->place = spec->head;
	if (!query->chosen)
		pmuctl_word_copy(query->name, spec->text, spec->head);
}

static bool names_event(const struct query *query, const struct pmuctl_term *term)
{
	return query->chosen && !term->has_value && !is_term(&query->catalog->machine, term->key);
}

static int read_terms(struct query *query)
{
	struct pmuctl_term term;

	for (size_t at = 0; pmuctl_term_next(query->spec, &at, &term);) {
		if (!names_event(query, &term)) {
			query->has_fields = true;
			continue;
		}
		if (*query->name)
			return MISTAKE(query, term.whole,
				       "'%s' is no term, and the event is %s already; give each event slashes of its own",
				       term.key, query->name);
		memcpy(query->name, term.key, sizeof(query->name));
		query->place = term.whole;
	}
	if (!*query->name && !query->has_fields)
		return MISTAKE(query, query->place,
			       "the PMU has no event to count; write PMU/EVENT/ or PMU/event=N/");
	return 0;
}

static int fail_at_term(const struct query *query, const struct pmuctl_known_pmu *pmu,
			const struct pmuctl_term *term)
{
	static const char *const common[] = { "period", "freq", "name", "config", "config1" };
	const char *ability = pmuctl_perf_only_term(term->key);
	struct pmuctl_nearest nearest = { term->key };

	if (ability)
		return pmuctl_fail_at(EOPNOTSUPP, query->spec->text, term->whole,
				      "%s (the term %s) is not supported; " PMUCTL_USE_PERF,
				      ability, term->key);
	for (size_t i = 0; i < pmu->fields.nr; i++)
		pmuctl_nearest_offer(&nearest, pmu->fields.all[i].name);
	for (size_t i = 0; i < PMUCTL_NR(common); i++)
		pmuctl_nearest_offer(&nearest, common[i]);
	return MISTAKE(query, term->whole, "the PMU %s has no term '%s'; %s", pmu->name, term->key,
		       pmuctl_nearest_advice(&nearest, "'pmuctl info' shows its terms"));
}

/* Sets either the whole words or the fields in them. */
static int set_terms(const struct query *query, const struct pmuctl_known_pmu *pmu, bool whole,
		     struct pmuctl_event *event)
{
	const char *text = query->spec->text;
	struct pmuctl_event seen = {};
	struct pmuctl_term term;

	for (size_t at = 0; pmuctl_term_next(query->spec, &at, &term);) {
		const struct pmuctl_event_info *field = find_whole_word(term.key);
		unsigned long long most;
		uint64_t value;
		int err;

		if (names_event(query, &term) || whole != !!field)
			continue;
		field = field ?: pmuctl_names_find(&pmu->fields, term.key);
		if (!field)
			return fail_at_term(query, pmu, &term);
		err = pmuctl_term_number(text, &term, &value);
		if (err)
			return err;
		most = pmuctl_field_most(field);
		if (value > most)
			return pmuctl_fail_at(ERANGE, text, term.whole,
					      "the value is too wide for %s; give at most %#llx",
					      field->name, most);
		if (pmuctl_field_get(field, &seen))
			return MISTAKE(query, term.whole, "%s is set twice; give it once",
				       field->name);
		pmuctl_field_set(field, most, &seen);
		pmuctl_field_set(field, value, event);
	}
	return 0;
}

/* Fields need a raw event. The driver may have one under either of the generic names. */
static int make_raw(const struct query *query, const struct pmuctl_known_pmu *pmu,
		    struct pmuctl_event *event)
{
	const struct pmuctl_event_info *own;
	struct pmuctl_generic generic;
	struct pmuctl_term term;

	if (!pmuctl_generic_of(event->type, event->config, &generic))
		return 0;
	own = pmuctl_names_find(&pmu->events, generic.name) ?:
	      pmuctl_names_find(&pmu->events, generic.alias ?: "");
	if (own) {
		*event = (struct pmuctl_event){ own->type, 0, own->config, own->config1 };
		return 0;
	}
	for (size_t at = 0; pmuctl_term_next(query->spec, &at, &term);) {
		if (!names_event(query, &term) && !find_whole_word(term.key) &&
		    !pmuctl_names_find(&pmu->fields, term.key))
			return fail_at_term(query, pmu, &term);
	}
	return MISTAKE(query, query->place,
		       "%s has no raw code for terms to change; name the CPU's own event instead",
		       query->name);
}

/* Returns 1, or 0 if this PMU does not have it, or an error. */
static int find_on(const struct query *query, const struct pmuctl_known_pmu *pmu,
		   struct pmuctl_meaning *meaning)
{
	bool is_software = pmu->flags & PMUCTL_PMU_SOFTWARE;
	struct pmuctl_event *event = &meaning->event;
	int result = 0;

	*meaning = (struct pmuctl_meaning){};
	event->type = is_software ? PMUCTL_TYPE_SOFTWARE : PMUCTL_TYPE_RAW;
	/* A core's generic events stay generic if they can, so that they are recognized. */
	if (pmuctl_generic_find(query->name, event) &&
	    (pmu->flags & PMUCTL_PMU_CORE || !pmuctl_names_find(&pmu->events, query->name))) {
		if (!query->chosen && !(pmu->flags & (event->type == PMUCTL_TYPE_SOFTWARE ?
						      PMUCTL_PMU_SOFTWARE : PMUCTL_PMU_CORE)))
			return 0;
		if (query->has_fields)
			result = make_raw(query, pmu, event);
	} else if (*query->name) {
		result = pmuctl_catalog_find(query->catalog, pmu, query->nr_chosen == 1,
					     query->name, meaning);
		if (result <= 0)
			return result ? place_failure(query, query->place, result) : 0;
	}
	if (result < 0)
		return result;
	return set_terms(query, pmu, true, event) ?: set_terms(query, pmu, false, event) ?: 1;
}

static void merge(struct query *query, const struct pmuctl_known_pmu *pmu,
		  const struct pmuctl_meaning *meaning)
{
	const struct pmuctl_event *theirs = &meaning->event;
	struct pmuctl_event *ours = &query->meaning.event;

	query->nr_cores += !!(pmu->flags & PMUCTL_PMU_CORE);
	if (!query->nr_found++) {
		query->first = pmu;
		query->meaning = *meaning;
		return;
	}
	query->differs |= ours->type != theirs->type || ours->config != theirs->config ||
			  ours->config1 != theirs->config1;
	if (ours->counters && theirs->counters)
		query->differs |= !(ours->counters & theirs->counters);
	ours->counters = (ours->counters & theirs->counters) ?: ours->counters | theirs->counters;
}

/* Whether a head that is neither a PMU nor an event was meant as the former. */
static bool was_meant_as_pmu(const struct query *query)
{
	struct pmuctl_term term;

	if (!query->spec->has_slashes || !query->catalog->machine.nr)
		return false;
	for (size_t at = 0; pmuctl_term_next(query->spec, &at, &term);) {
		if (!is_term(&query->catalog->machine, term.key) ||
		    pmuctl_is_among(term.key, "event config"))
			return true;
	}
	return pmuctl_perf_only_pmu(query->head);
}

static int search(struct query *query)
{
	const struct pmuctl_machine *machine = &query->catalog->machine;
	struct pmuctl_event ignored;

	pmuctl_for_each_known(pmu, machine) {
		struct pmuctl_meaning meaning;
		int result;

		if (query->chosen && !pmuctl_pmu_answers_to(machine, pmu, query->head))
			continue;
		result = find_on(query, pmu, &meaning);
		if (result < 0)
			return result;
		if (result)
			merge(query, pmu, &meaning);
	}
	if (query->nr_found)
		return 0;
	if (!query->chosen && pmuctl_generic_find(query->name, &ignored))
		return pmuctl_fail_at(ENODEV, query->spec->text, query->place,
				      "there is no PMU to take the terms of %s; see 'pmuctl info'",
				      query->name);
	if (!query->chosen && was_meant_as_pmu(query))
		return fail_at_pmu(query);
	return place_failure(query, query->place,
			     pmuctl_catalog_fail(query->catalog, query->chosen, query->name));
}

/* The count of one kind of core must not pass for the whole machine's. */
static int show_pmu(struct query *query)
{
	struct pmuctl_spec *spec = query->spec;
	const char *rest = spec->name + spec->head.length;
	bool has_terms = spec->terms.length;
	char *name;

	if (spec->has_own_name)
		return 0;
	if (asprintf(&name, "%s/%s%s%s", query->first->name, query->head,
		     has_terms ? "," : spec->has_slashes ? "" : "/", rest + !!*rest) < 0)
		return pmuctl_fail_for_memory();
	free(spec->name);
	spec->name = name;
	spec->needs_colon = false;
	return 0;
}

static int choose_pmu(struct query *query)
{
	bool on_all_cores = query->nr_cores == query->nr_found && !query->differs &&
			    query->nr_cores == query->catalog->machine.nr_cores;

	if (on_all_cores && query->nr_chosen != 1)
		return 0;
	if (query->nr_found > 1)
		return MISTAKE(query, query->place,
			       "%s is not the same event on all PMUs; name one, as in %s/%s/",
			       query->name, query->first->name, query->name);
	query->meaning.event.pmu = query->first->id;
	return query->nr_chosen != 1 && query->nr_cores && !query->chosen ? show_pmu(query) : 0;
}

/* What we took for modifiers may have been meant as a unit mask, as in l2_lines_in:e. */
static int check_modifiers(const struct query *query)
{
	const struct pmuctl_spec *spec = query->spec;
	struct pmuctl_word word = spec->modifiers;
	char part[PMUCTL_WORD_SIZE];

	pmuctl_word_copy(part, spec->text, word);
	part[strcspn(part, ":")] = '\0';
	if (query->meaning.is_from_libpfm && *part && pmuctl_pfm_has_unit_mask(query->name, part))
		return MISTAKE(query, word,
			       "'%s' could be a modifier or a unit mask; write {%s}:%s or %s.%s",
			       part, query->name, part, query->name, part);
	return 0;
}

static void complete(struct pmuctl_spec *spec, const struct query *query)
{
	const struct pmuctl_event_info *own = query->meaning.own;
	const struct pmuctl_event *found = &query->meaning.event;

	spec->event.type = found->type;
	spec->event.pmu = found->pmu;
	spec->event.config = found->config;
	spec->event.config1 = found->config1;
	spec->event.counters = found->counters;
	if (query->meaning.asked)
		pmuctl_spec_ask(spec, query->meaning.asked);
	spec->is_shared = query->first->scope != PMUCTL_SCOPE_CPU;

	/* An event has its unit however it was written, and loses it if terms make it another. */
	for (size_t i = 0; query->has_fields && i < query->first->events.nr; i++) {
		own = &query->first->events.all[i];
		if (own->type == found->type && own->config == found->config)
			break;
		own = NULL;
	}
	if (own && (*own->unit || own->scale_numerator != own->scale_denominator)) {
		memcpy(spec->unit, own->unit, sizeof(spec->unit));
		spec->scale = (double)own->scale_numerator / (double)own->scale_denominator;
	}
	pmuctl_text_put(spec->text);
	spec->text = NULL;
}

int pmuctl_resolve(struct pmuctl_catalog *catalog, struct pmuctl_spec *spec)
{
	struct query query = { catalog, spec };
	int err;

	if (!spec->text)
		return 0;
	read_head(&query);
	err = read_terms(&query) ?: search(&query) ?: check_modifiers(&query) ?: choose_pmu(&query);
	if (!err)
		complete(spec, &query);
	return err;
}
