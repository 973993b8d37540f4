// SPDX-License-Identifier: GPL-2.0-only
#include "measure/refusal.h"
#include "stat/caveats.h"
#include "util/message.h"

struct troubles {
	bool scaled;
	bool starved;
	bool evicted;
	bool incomplete;
	bool spoiled;
};

static void look_at(struct troubles *troubles, const struct counts *counts, size_t index)
{
	const struct event_label *label = &counts->list->labels[index];
	bool incomplete = false;

	for (size_t row = 0; row < counts->nr_rows; row++) {
		const struct pmuctl_value *value = &counts->rows[row]->values[index];

		if (value->state == PMUCTL_STATE_EVICTED)
			troubles->evicted = true;
		else if (value->time_running)
			troubles->scaled |= value->time_running < value->time_enabled;
		else
			troubles->starved |= value->time_enabled > 0;
		troubles->spoiled |= value->state == PMUCTL_STATE_SPOILED;
		incomplete |= value->state == PMUCTL_STATE_INCOMPLETE;
	}
	if (incomplete && label->is_shared)
		notice("%s is incomplete, as all the CPUs that share one count were offline; keep one of each package, or the like, online",
		       label->name);
	troubles->incomplete |= incomplete && !label->is_shared;
}

static void tell(const struct counts *counts, const struct counts_style *style, bool whole_cpus)
{
	struct troubles troubles = {};

	for (size_t i = 0; i < counts->list->nr; i++) {
		look_at(&troubles, counts, i);
		if (counts->list->labels[i].is_shared && !whole_cpus)
			notice("%s counts all that the machine did meanwhile, not the target alone",
			       counts->list->labels[i].name);
	}
	if (troubles.spoiled)
		notice("some counts are spoiled: " SPOILED_MESSAGE);
	if (troubles.scaled)
		notice("events took turns on the counters, so a count below 100%% is %s; for exact ones, use --exact or fewer events, or pin some with :D",
		       style->unscaled ? "of that part of the time alone" : "an estimate");
	if (troubles.starved)
		notice("some events never had a turn; measure for longer, shorten --rotate, or use --exact or fewer or unpinned events");
	if (troubles.evicted)
		notice("some pinned events were evicted: " EVICTED_MESSAGE);
	if (troubles.incomplete)
		notice_incomplete(whole_cpus);
}

static struct words *collected;

static void collect(const char *line)
{
	words_add(collected, line);
}

void stat_caveats_add(struct words *caveats, const struct counts *counts,
		      const struct counts_style *style, bool whole_cpus)
{
	collected = caveats;
	notice_divert(collect);
	tell(counts, style, whole_cpus);
	notice_divert(NULL);
}
