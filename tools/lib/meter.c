// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "meter.h"
#include "opening.h"
#include "value.h"

__attribute__((format(printf, 3, 4)))
static int explain(struct pmuctl_error error, int err, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(error.text, error.size, format, arguments);
	va_end(arguments);
	return err;
}

static int lack_memory(struct pmuctl_error error)
{
	return explain(error, -ENOMEM, "out of memory; free some");
}

static int open_device(struct pmuctl_monitor **monitor, struct pmuctl_error error)
{
	int err = pmuctl_open(monitor);

	if (err)
		pmuctl_explain_opening(err, error.text, error.size);
	return err;
}

static int configure(struct pmuctl_events *events, struct pmuctl_monitor *monitor,
		     struct pmuctl_error error)
{
	struct pmuctl_config config = {
		.size = sizeof(config),
		.flags = geteuid() ? 0 : PMUCTL_CONFIG_PARK_WATCHDOG,
		.target = PMUCTL_TARGET_TASKS,
	};
	int err = pmuctl_events_configure(events, monitor, &config);

	return err ? explain(error, err, "%s", pmuctl_events_error(events)) : 0;
}

static int parse(const char *text, struct pmuctl_events **events, struct pmuctl_monitor *monitor,
		 struct pmuctl_error error)
{
	int err;

	if (!text)
		return explain(error, -EINVAL, "there are no events; name some, such as cycles");
	if (pmuctl_events_new(events))
		return lack_memory(error);
	err = pmuctl_events_add(*events, monitor, text);
	return err ? explain(error, err, "%s", pmuctl_events_error(*events)) : 0;
}

int pmuctl_meter_claim(const char *text, struct pmuctl_events **events,
		       struct pmuctl_monitor **monitor, struct pmuctl_error error)
{
	struct pmuctl_monitor *opened = NULL;
	struct pmuctl_events *parsed = NULL;
	int err = open_device(&opened, error) ?: parse(text, &parsed, opened, error) ?:
		  configure(parsed, opened, error);

	if (err) {
		pmuctl_events_free(parsed);
		pmuctl_close(opened);
		return err;
	}
	*events = parsed;
	*monitor = opened;
	return 0;
}

/* Its pages are touched now, or their faults would be counted. */
static bool make_mark(struct pmuctl_mark *mark, uint32_t nr)
{
	size_t size = nr * (sizeof(*mark->values) + sizeof(*mark->counts));

	mark->values = malloc(size);
	if (!mark->values)
		return false;
	memset(mark->values, 0xff, size);
	mark->counts = (uint64_t *)(mark->values + nr);
	return true;
}

static int follow_self(struct pmuctl_meter *meter, uint32_t nr, struct pmuctl_error error)
{
	struct pmuctl_refusal refusal = {};
	int err;

	meter->nr = nr;
	if (!make_mark(&meter->begin, nr) || !make_mark(&meter->end, nr))
		return lack_memory(error);
	err = pmuctl_attach_self(meter->monitor, &refusal);
	if (err)
		return explain(error, err, "cannot follow the thread: %s; end other measurements of it, or run as root",
			       refusal.reason ? pmuctl_reason_text(refusal.reason) :
						strerror(-err));
	meter->is_direct = refusal.reason == PMUCTL_REASON_NONE;
	err = pmuctl_start(meter->monitor);
	if (err)
		return explain(error, err, "cannot start: %s; see dmesg", strerror(-err));

	/* A rehearsal, for the same reason: the code and the module's page get mapped. */
	pmuctl_meter_end_lap(meter);
	return 0;
}

static int hand_over(struct pmuctl_meter *opened, struct pmuctl_meter **meter, int err)
{
	if (err)
		pmuctl_meter_close(opened);
	else
		*meter = opened;
	return err;
}

int pmuctl_meter_share(struct pmuctl_events *events, struct pmuctl_meter **meter,
		       struct pmuctl_error error)
{
	struct pmuctl_meter *opened = calloc(1, sizeof(*opened));
	int err;

	if (!opened)
		return lack_memory(error);
	err = open_device(&opened->monitor, error) ?: configure(events, opened->monitor, error) ?:
	      follow_self(opened, pmuctl_events_count(events), error);
	return hand_over(opened, meter, err);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the structure */
int pmuctl_meter_open(const char *events, struct pmuctl_meter **meter, char *error_text,
		      size_t error_size)
{
	struct pmuctl_error error = { error_text, error_text ? error_size : 0 };
	struct pmuctl_meter *opened = calloc(1, sizeof(*opened));
	int err;

	if (!opened)
		return lack_memory(error);
	err = pmuctl_meter_claim(events, &opened->events, &opened->monitor, error) ?:
	      follow_self(opened, pmuctl_events_count(opened->events), error);
	if (hand_over(opened, meter, err))
		return err;
	/* If this fails, so does the read. */
	pmuctl_meter_restart(opened);
	return 0;
}

void pmuctl_meter_close(struct pmuctl_meter *meter)
{
	if (!meter)
		return;
	pmuctl_close(meter->monitor);
	pmuctl_events_free(meter->events);
	free(meter->begin.values);
	free(meter->end.values);
	free(meter);
}

static int failure_of(const struct pmuctl_mark *mark)
{
	return MIN(MIN(mark->values_result, mark->counts_result), 0);
}

int pmuctl_meter_restart(struct pmuctl_meter *meter)
{
	pmuctl_meter_prepare_lap(meter);
	pmuctl_meter_begin_lap(meter);
	return failure_of(&meter->begin);
}

static void spoil(struct pmuctl_value *values, uint32_t nr)
{
	for (uint32_t i = 0; i < nr; i++)
		values[i] = (struct pmuctl_value){ .state = PMUCTL_STATE_SPOILED };
}

int pmuctl_meter_settle_lap(struct pmuctl_meter *meter)
{
	struct pmuctl_value *values = meter->end.values;
	int err;

	if (meter->is_direct)
		meter->end.values_result = pmuctl_meter_values(meter, values);
	err = failure_of(&meter->begin) ?: failure_of(&meter->end);
	if (err) {
		spoil(values, meter->nr);
		return err;
	}
	for (uint32_t i = 0; i < meter->nr; i++) {
		struct pmuctl_value first = meter->begin.values[i];

		if (meter->is_direct) {
			first.count = meter->begin.counts[i];
			values[i].count = meter->end.counts[i];
		}
		pmuctl_value_subtract(&values[i], &values[i], &first);
	}
	return 0;
}

void pmuctl_meter_peek_lap(const struct pmuctl_meter *meter, struct pmuctl_value *values)
{
	if (meter->begin.values_result < 0 || pmuctl_meter_values(meter, values) < 0) {
		spoil(values, meter->nr);
		return;
	}
	for (uint32_t i = 0; i < meter->nr; i++)
		pmuctl_value_subtract(&values[i], &values[i], &meter->begin.values[i]);
}

static __attribute__((noinline)) int give_lap(struct pmuctl_meter *meter, char *values,
					      uint32_t nr, uint32_t size)
{
	int err = pmuctl_meter_settle_lap(meter);

	if (size < FIRST_VALUE_SIZE)
		return -EINVAL;
	if (nr < meter->nr)
		return -ENOSPC;
	for (size_t i = 0; i < meter->nr; i++)
		pmuctl_value_put(values, i, size, &meter->end.values[i]);
	return err ?: (int)meter->nr;
}

int pmuctl_meter_read(struct pmuctl_meter *meter, struct pmuctl_value *values, uint32_t nr,
		      uint32_t size)
{
	pmuctl_meter_end_lap(meter);
	return give_lap(meter, (char *)values, nr, size);
}

uint32_t pmuctl_meter_count(const struct pmuctl_meter *meter)
{
	return meter->nr;
}

const char *pmuctl_meter_name(const struct pmuctl_meter *meter, uint32_t index)
{
	return index < meter->nr ? pmuctl_events_name(meter->events, index) : NULL;
}

int pmuctl_meter_is_direct(const struct pmuctl_meter *meter)
{
	return meter->is_direct;
}
