// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <stdlib.h>

#include "output/boxes.h"
#include "output/flamegraph.h"
#include "output/page.h"
#include "util/memory.h"

/* For each event. A browser takes this many in about a second. */
#define MAX_BOXES 500000

/* Labels are numbered from 1, as they are first used; the page has its own for 0. */
static size_t number_label(json_t *labels, struct label *label)
{
	if (!label->number) {
		json_push(labels, json_pack("[ssi]", label->text, label->object,
					    (int)label->kinds));
		label->number = json_array_size(labels);
	}
	return label->number;
}

/*
 * "level label weight self samples" for each box, after one for the whole event.
 * As JSON numbers, the weights would lose their last digits.
 */
static char *spell_boxes(const struct event_profile *event, const struct boxes *boxes,
			 json_t *labels)
{
	size_t size;
	char *text;
	FILE *file = check_memory(open_memstream(&text, &size));

	fprintf(file, "0 0 %" PRIu64 " 0 %" PRIu64, event->weight, event->nr_samples);
	for (const struct box *box = boxes->boxes; box < boxes->boxes + boxes->nr; box++)
		fprintf(file, ",%zu %zu %" PRIu64 " %" PRIu64 " %" PRIu64, box->level + 1,
			number_label(labels, box->label), box->weight, box->self, box->nr_samples);
	return check_memory(fclose(file) ? NULL : text);
}

static json_t *describe_event(const struct event_profile *event)
{
	json_t *labels = json_array(), *described = json_object();
	struct trails trails;
	struct boxes boxes;
	char *text;

	trails_make(&trails, event, "");
	boxes_make(&boxes, &trails, MAX_BOXES);
	text = spell_boxes(event, &boxes, labels);
	json_put(described, "name", to_json_text(event->name));
	json_put(described, "labels", labels);
	json_put(described, "boxes", json_string(text));
	json_put(described, "leftOut", to_json_count(boxes.nr_left_out));
	if (event->nr_samples != event->nr_total)
		json_put(described, "unfiltered", json_real((double)event->total_weight));
	free(text);
	free(boxes.boxes);
	trails_free(&trails);
	return described;
}

void flamegraph_write(FILE *file, const struct profile *profile, const char *title,
		      const struct words *caveats)
{
	json_t *data = json_object(), *events = json_array();

	/* One that -e has left out, or perf's dummy, is no choice. */
	for (size_t i = 0; i < profile->nr_events; i++) {
		if (profile->events[i].nr_total)
			json_push(events, describe_event(&profile->events[i]));
	}
	json_put(data, "title", to_json_text(title));
	json_put(data, "caveats", to_json_words(caveats));
	json_put(data, "events", events);
	page_write(file, flamegraph_page, data);
}
