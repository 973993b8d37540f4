// SPDX-License-Identifier: GPL-2.0-only
#include "arch/x86/events.h"

#define DRIVER_BITS (X86_SELECT_USER | X86_SELECT_KERNEL | X86_SELECT_INTERRUPT | X86_SELECT_ENABLE)

/* Under these names perf has raw events, so that terms can be added to them. */
static const struct {
	const char *name;
	u32 config;
} aliases[] = {
	{ "cpu-cycles", PERF_COUNT_HW_CPU_CYCLES },
	{ "instructions", PERF_COUNT_HW_INSTRUCTIONS },
	{ "cache-references", PERF_COUNT_HW_CACHE_REFERENCES },
	{ "cache-misses", PERF_COUNT_HW_CACHE_MISSES },
	{ "branch-instructions", PERF_COUNT_HW_BRANCH_INSTRUCTIONS },
	{ "branch-misses", PERF_COUNT_HW_BRANCH_MISSES },
	{ "bus-cycles", PERF_COUNT_HW_BUS_CYCLES },
	{ "stalled-cycles-frontend", PERF_COUNT_HW_STALLED_CYCLES_FRONTEND },
	{ "stalled-cycles-backend", PERF_COUNT_HW_STALLED_CYCLES_BACKEND },
	{ "ref-cycles", PERF_COUNT_HW_REF_CPU_CYCLES },
};

#define CODE_SLOTS	0x400
#define COUNTER_SLOTS	X86_FIXED(3)

u64 pmuctl_x86_find_code(const struct x86_mapping *list, const struct pmuctl_event *event)
{
	for (; list && list->code; list++) {
		if (list->type == event->type && list->config == event->config)
			return list->code;
	}
	return 0;
}

u32 pmuctl_x86_find_counters(const struct x86_constraint *list, u32 event, u8 umask,
			     u32 otherwise)
{
	u32 number = event << 8 | umask;

	for (; list && list->last; list++) {
		if (number >= list->first && number <= list->last)
			return list->counters;
	}
	return otherwise;
}

/* libpfm4 prints codes with the driver's bits set, and perf ignores them too. */
u64 pmuctl_x86_raw_code(const struct pmuctl_event *event)
{
	return event->config & ~DRIVER_BITS;
}

void pmuctl_x86_begin_encoding(const struct x86_model *model, const struct pmuctl_event *event,
			       u64 code, struct pmuctl_encoding *encoding)
{
	encoding->config = code | X86_SELECT_INTERRUPT | X86_SELECT_ENABLE |
			   (event->flags & PMUCTL_EVENT_NO_USER ? 0 : X86_SELECT_USER) |
			   (event->flags & PMUCTL_EVENT_NO_KERNEL ? 0 : X86_SELECT_KERNEL);
	/* Some cores miss an overflow that is a single event away. */
	encoding->min_period = 2;
	/* A hypervisor has no mode of its own. Guests are left out where none can run. */
	if (!model->runs_guests && event->flags & PMUCTL_EVENT_NO_GUEST &&
	    !(event->flags & PMUCTL_EVENT_HYPERVISOR))
		encoding->flags |= PMUCTL_ENCODING_FILTERED;
}

static struct pmuctl_named_event named(const char *name, u64 code)
{
	return (struct pmuctl_named_event){ name, NULL, code, 1, 1 };
}

static u32 name_events(const struct x86_model *model, struct pmuctl_named_event *events)
{
	u32 nr = 0;

	for (unsigned int i = 0; i < ARRAY_SIZE(aliases); i++) {
		struct pmuctl_event event = { PMUCTL_TYPE_HARDWARE, .config = aliases[i].config };
		struct pmuctl_encoding encoding = {};

		if (!model->encode(model, &event, &encoding))
			events[nr++] = named(aliases[i].name, encoding.config & ~DRIVER_BITS);
	}
	if (model->counters & COUNTER_SLOTS)
		events[nr++] = named("slots", CODE_SLOTS);
	return nr;
}

static u32 name_fields(const struct x86_model *model, struct x86_names *names)
{
	u32 nr = 0;

	for (const struct pmuctl_field *field = model->fields; field->name; field++) {
		struct pmuctl_field present = {
			field->name, field->config & model->select_fields,
			model->offcore_codes[0] ? field->config1 : 0
		};

		if (WARN_ON(nr == ARRAY_SIZE(names->fields)))
			break;
		if (present.config || present.config1)
			names->fields[nr++] = present;
	}
	return nr;
}

void pmuctl_x86_add_names(const struct x86_model *model, struct x86_names *names,
			  struct pmuctl_pmu *pmu)
{
	static_assert(ARRAY_SIZE(names->events) > ARRAY_SIZE(aliases));

	pmu->events = names->events;
	pmu->nr_events = name_events(model, names->events);
	pmu->fields = names->fields;
	pmu->nr_fields = name_fields(model, names);
}
