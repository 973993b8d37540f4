// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "commands.h"
#include "events/inventory.h"
#include "measure/options.h"
#include "measure/refusal.h"
#include "measure/resolve.h"
#include "output/json.h"
#include "util/memory.h"
#include "util/options.h"
#include "util/text.h"

#define NAME_WIDTH 50

static const char usage[] =
	"usage: pmuctl list [OPTION]... [PATTERN]...\n\n"
	"Lists the events that this machine has, with their encodings. A pattern is a part\n"
	"of a name or description, a glob for a name, or one of hw, sw, hwcache and pmu.\n\n"
	"  -j, --json            print JSON, with perf's keys\n"
	"      --no-desc         leave out the descriptions\n"
	EVENT_DB_USAGE;

enum { OPTION_NO_DESC = FIRST_OWN_OPTION };

static void print_item(void *context, const struct inventory_item *item)
{
	const bool *is_brief = context;
	char *names = format_string("%s%s%s", item->name, item->alias ? " OR " : "",
				    item->alias ? item->alias : "");

	fputs("  ", stdout);
	text_print_padded(stdout, names, NAME_WIDTH);
	printf(" [%s%s", item->kind, *item->spec->unit ? ", in " : "");
	text_print(stdout, item->spec->unit, "");
	fputs("] ", stdout);
	text_print(stdout, item->encoding, "");
	if (*item->description && !*is_brief) {
		fputs("\n       ", stdout);
		text_print(stdout, item->description, "");
	}
	putchar('\n');
	free(names);
}

static void put_text(json_t *object, const char *key, const char *text)
{
	if (text && *text)
		json_put(object, key, to_json_text(text));
}

/* JSON's numbers cannot be trusted with 64 bits. */
static void put_bits(json_t *object, const char *key, unsigned long long bits)
{
	json_put(object, key, json_sprintf("0x%llx", bits));
}

static void add_item(void *array, const struct inventory_item *item)
{
	const struct pmuctl_spec *spec = item->spec;
	json_t *object = json_object();

	put_text(object, "EventName", item->name);
	put_text(object, "EventAlias", item->alias);
	put_text(object, "EventType", item->kind);
	put_text(object, "Unit", item->pmu);
	put_text(object, "BriefDescription", item->description);
	put_text(object, "Encoding", item->encoding);
	if (spec->scale > 0)
		json_put(object, "ScaleUnit", json_sprintf("%.17g%s", spec->scale, spec->unit));
	json_put(object, "Type", json_integer(spec->event.type));
	put_bits(object, "Config", spec->event.config);
	put_bits(object, "Config1", spec->event.config1);
	if (spec->event.counters && ~spec->event.counters)
		put_bits(object, "Counters", spec->event.counters);
	json_push(array, object);
}

static void print_text(const struct device *device, const struct words *patterns, bool is_brief)
{
	struct pmuctl_event raw = { PMUCTL_TYPE_RAW };

	if (!inventory_visit(device, patterns, print_item, &is_brief))
		notice("no event matches; try a shorter pattern, or --event-db");
	if (!patterns->nr && !refusal_absence(device_check_event(device, raw)))
		printf("  %-*s [Raw hardware event, in hexadecimal]\n", NAME_WIDTH, "rNNNN");
}

static void print_json(const struct device *device, const struct words *patterns)
{
	json_t *array = json_array();

	inventory_visit(device, patterns, add_item, array);
	json_print(stdout, array);
}

int list_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "json", no_argument, NULL, 'j' },
		{ "no-desc", no_argument, NULL, OPTION_NO_DESC },
		EVENT_DB_OPTION, HELP_OPTION, {}
	};
	bool as_json = false, is_brief = false;
	struct words patterns = {};
	struct device device;

	while (optind < argc) {
		int letter = next_option(argc, argv, options, usage);

		as_json |= letter == 'j';
		is_brief |= letter == OPTION_NO_DESC;
		if (letter == OPTION_EVENT_DB)
			resolve_add_event_db(optarg);
		if (letter < 0 && optind < argc)
			words_add(&patterns, argv[optind++]);
	}

	device_open(&device);
	if (as_json)
		print_json(&device, &patterns);
	else
		print_text(&device, &patterns, is_brief);
	words_free(&patterns);
	pmuctl_close(device.monitor);
	return EXIT_SUCCESS;
}
