// SPDX-License-Identifier: MIT
/* Reads Intel's, Linux's and Arm's lists, through jansson, which is loaded at the first call. */
#include <dlfcn.h>
#include <jansson.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "events/db.h"
#include "events/failure.h"

#define LIBRARY		"libjansson.so.4"
#define LOAD(name)	(json.name = (typeof(json.name))dlsym(library, "json_" #name))
#define FIRST_FIXED	32
#define OFFCORE_REGISTER 0x1a6

const char *const pmuctl_db_terms[PMUCTL_DB_NR_FIELDS] = {
	"event", "umask", "cmask", "inv", "edge", "any", "eq", "offcore_rsp", "ldlat", "frontend",
	"config2",
};

static const char *const keys[] = {
	[PMUCTL_DB_EVENT] = "EventCode", [PMUCTL_DB_UMASK] = "UMask",
	[PMUCTL_DB_CMASK] = "CounterMask", [PMUCTL_DB_INV] = "Invert",
	[PMUCTL_DB_EDGE] = "EdgeDetect", [PMUCTL_DB_ANY] = "AnyThread", [PMUCTL_DB_EQ] = "Equal",
};

/* The lists have no usable code for the first fixed counters. These are what perf takes. */
static const struct {
	const char *names;
	uint8_t event, umask;
} fixed_events[] = {
	{ "inst_retired.any", 0xc0 },
	{ "cpu_clk_unhalted.thread cpu_clk_unhalted.core cpu_clk_unhalted.thread_any", 0x3c },
	{ "cpu_clk_unhalted.ref", 0, 0x03 },
};

static struct {
	typeof(json_loadf) *loadf;
	typeof(json_delete) *delete;
	typeof(json_array_get) *array_get;
	typeof(json_object_get) *object_get;
	typeof(json_object_iter) *object_iter;
	typeof(json_object_iter_next) *object_iter_next;
	typeof(json_object_iter_key) *object_iter_key;
	typeof(json_object_iter_value) *object_iter_value;
	typeof(json_string_value) *string_value;
	typeof(json_integer_value) *integer_value;
	bool is_loaded;
} json;

struct reader {
	struct pmuctl_db *db;
	const char *path;
	const char *pmu;
	const json_t *object;
	struct pmuctl_db_event *event;
};

static void load(void)
{
	void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);

	json.is_loaded = library && LOAD(loadf) && LOAD(delete) && LOAD(array_get) &&
			 LOAD(object_get) && LOAD(object_iter) && LOAD(object_iter_next) &&
			 LOAD(object_iter_key) && LOAD(object_iter_value) && LOAD(string_value) &&
			 LOAD(integer_value);
}

/* In any letter case, or a list with "Umask" would count another event. A null is absent. */
static const json_t *value_of(const json_t *object, const char *key)
{
	json_t *members = (json_t *)object;

	for (void *at = json.object_iter(members); at; at = json.object_iter_next(members, at)) {
		const json_t *value = json.object_iter_value(at);

		if (pmuctl_same_name(json.object_iter_key(at), key) && !json_is_null(value))
			return value;
	}
	return NULL;
}

/* NULL if it is absent, or no string, or empty. */
static const char *text_of(const json_t *object, const char *key)
{
	const char *text = json.string_value(value_of(object, key));

	return text && *text ? text : NULL;
}

static int fail_at_key(const struct reader *reader, const char *key)
{
	return pmuctl_fail(EINVAL, "%s: bad %s for %s; give a whole number, such as 60 or \"0x3c\"",
			   reader->path, key, reader->event->name);
}

/* Reads one of a list such as "0xB7, 0xBB". Returns where the next begins, or NULL. */
static const char *read_item(const char *text, uint64_t *number)
{
	text = pmuctl_read_number(text + strspn(text, PMUCTL_BLANKS), number);
	if (!text)
		return NULL;
	text += strspn(text, PMUCTL_BLANKS);
	return *text == ',' ? text + 1 : *text ? NULL : text;
}

/* What is absent is 0. Of several, any will do, and the driver picks its own. */
static int read_number(const struct reader *reader, const char *key, uint64_t *number)
{
	const json_t *value = value_of(reader->object, key);
	const char *text = json.string_value(value);

	*number = 0;
	if (!value)
		return 0;
	if (json_is_boolean(value)) {
		*number = json_is_true(value);
		return 0;
	}
	if (json_is_integer(value) && json.integer_value(value) >= 0) {
		*number = json.integer_value(value);
		return 0;
	}
	return text && read_item(text, number) ? 0 : fail_at_key(reader, key);
}

/* The driver knows the fixed counters by their events, however a list numbers them. */
static int read_counters(const struct reader *reader)
{
	const json_t *value = value_of(reader->object, "Counter");
	const char *text = json.string_value(value);
	uint64_t counters = 0, counter;

	reader->event->counters = UINT64_MAX;
	if (!value || (text && pmuctl_after(text, "fixed")))
		return 0;
	do {
		/* With no text, it is one number, or else a mistake. */
		text = text ? read_item(text, &counter) : NULL;
		if (!text && (json_is_string(value) || read_number(reader, "Counter", &counter)))
			return fail_at_key(reader, "Counter");
		if (counter >= FIRST_FIXED)
			return 0;
		counters |= 1ULL << counter;
	} while (text && *text);
	reader->event->counters = counters;
	return 0;
}

static enum pmuctl_db_field field_of_register(uint64_t address)
{
	switch (address) {
	case OFFCORE_REGISTER:
	case OFFCORE_REGISTER + 1:
		return PMUCTL_DB_OFFCORE;
	case 0x3f6:
		return PMUCTL_DB_LDLAT;
	case 0x3f7:
		return PMUCTL_DB_FRONTEND;
	default:
		return PMUCTL_DB_OTHER_REGISTER;
	}
}

static int read_register(const struct reader *reader)
{
	uint64_t address, value, is_offcore;
	int err = read_number(reader, "MSRIndex", &address) ?:
		  read_number(reader, "MSRValue", &value) ?:
		  read_number(reader, "Offcore", &is_offcore);

	if (!err && (address || is_offcore)) {
		enum pmuctl_db_field field = field_of_register(address ?: OFFCORE_REGISTER);

		reader->event->values[field] = value;
		reader->event->needs |= 1U << field;
	}
	return err;
}

static int read_encoding(const struct reader *reader)
{
	struct pmuctl_db_event *event = reader->event;
	uint64_t *values = event->values, extension;
	int err = read_counters(reader) ?: read_register(reader) ?:
		  read_number(reader, "UMaskExt", &extension);

	for (size_t i = 0; !err && i < PMUCTL_NR(keys); i++)
		err = read_number(reader, keys[i], &values[i]);
	if (!err && value_of(reader->object, "code"))
		err = read_number(reader, "code", &values[PMUCTL_DB_EVENT]);
	if (err)
		return err;
	if (extension > UINT8_MAX)
		return fail_at_key(reader, "UMaskExt");
	values[PMUCTL_DB_UMASK] |= extension << 8;

	for (size_t i = 0; i < PMUCTL_NR(fixed_events); i++) {
		if (pmuctl_is_among(event->name, fixed_events[i].names)) {
			values[PMUCTL_DB_EVENT] = fixed_events[i].event;
			values[PMUCTL_DB_UMASK] = fixed_events[i].umask;
			event->counters = UINT64_MAX;
		}
	}
	for (size_t i = 0; i < PMUCTL_DB_NR_FIELDS; i++)
		event->needs |= values[i] ? 1U << i : 0;
	return 0;
}

static bool has_code(const json_t *object)
{
	return value_of(object, "EventCode") || value_of(object, "code") ||
	       value_of(object, "UMask") || value_of(object, "Counter");
}

static int begin_event(struct reader *reader, const char *name)
{
	const json_t *object = reader->object;
	const char *description = text_of(object, "BriefDescription") ?:
				  text_of(object, "PublicDescription") ?:
				  text_of(object, "description");
	struct pmuctl_db *db = reader->db;
	struct pmuctl_db_event *event = pmuctl_grow(db->events, db->nr, sizeof(*event));

	if (!event)
		return pmuctl_fail_for_memory();
	db->events = event;
	event += db->nr++;
	*event = (struct pmuctl_db_event){ strdup(name), strdup(description ?: "") };
	if (!event->name || !event->description)
		return pmuctl_fail_for_memory();
	for (char *letter = event->name; *letter; letter++)
		*letter = pmuctl_lower(*letter);
	reader->event = event;
	return 0;
}

/* Lists also hold metrics, and Arm's have signals with no name or no code. */
static int read_event(struct reader *reader, const json_t *object, const char *key)
{
	const char *standard = text_of(object, "ArchStdEvent"), *unit = text_of(object, "Unit");
	const char *name = text_of(object, "EventName") ?: standard ?:
			   text_of(object, "name") ?: key;
	bool is_uncore = unit && !pmuctl_is_among(unit, "cpu cpu_*");
	int err;

	if (!name || json.object_get(object, "MetricExpr") || json.object_get(object, "MetricName"))
		return 0;
	if (!has_code(object) && !standard && !is_uncore && !text_of(object, "EventName"))
		return 0;
	reader->object = object;
	err = begin_event(reader, name);
	if (err)
		return err;

	reader->event->is_uncore = is_uncore;
	reader->event->is_reference = standard && !is_uncore && !has_code(object);
	snprintf(reader->event->pmu, sizeof(reader->event->pmu), "%s", unit ? unit : reader->pmu);
	if (!is_uncore && !standard && !has_code(object))
		return pmuctl_fail(EINVAL, "%s: %s has no EventCode; give it one", reader->path,
				   reader->event->name);
	return is_uncore ? 0 : read_encoding(reader);
}

static int read_events(struct reader *reader, json_t *top)
{
	json_t *events = json.object_get(top, "Events") ?: json.object_get(top, "events");
	int err = 0;

	if (json_is_array(top))
		events = top;
	for (size_t i = 0; !err && json.array_get(events, i); i++)
		err = read_event(reader, json.array_get(events, i), NULL);
	/* Arm's telemetry specifications have them by name. */
	for (void *at = json.object_iter(events); !err && at;
	     at = json.object_iter_next(events, at))
		err = read_event(reader, json.object_iter_value(at), json.object_iter_key(at));
	return err;
}

static void skip_byte_order_mark(FILE *file)
{
	for (const char *mark = "\xef\xbb\xbf"; *mark; mark++) {
		int byte = getc(file);

		if (byte != (unsigned char)*mark) {
			ungetc(byte, file);
			return;
		}
	}
}

int pmuctl_db_read(struct pmuctl_db *db, FILE *file, const char *path, const char *pmu)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct reader reader = { db, path, pmu };
	json_error_t error;
	json_t *top;
	int err;

	pthread_once(&once, load);
	if (!json.is_loaded)
		return pmuctl_fail(ELIBACC, "reading %s needs " LIBRARY "; install jansson", path);
	skip_byte_order_mark(file);
	top = json.loadf(file, 0, &error);
	if (!top)
		return pmuctl_fail(EINVAL, "%s, line %d: %s; give an event list in JSON, saved as UTF-8",
				   path, error.line, error.text);
	err = read_events(&reader, top);
	json.delete(top);
	return err;
}
