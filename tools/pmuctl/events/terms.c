// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "events/terms.h"
#include "util/memory.h"

/* These return NULL, or what is wrong. */
static const char *set_period(struct pmuctl_event *event, struct event_label *label,
			      const char *value)
{
	char *end;

	if (event->period)
		return "give only one of period and freq";
	errno = 0;
	event->period = strtoull(value, &end, strncasecmp(value, "0x", 2) ? 10 : 16);
	if (!isdigit((unsigned char)*value) || *end || errno || !event->period)
		return "give a whole number above 0";
	return NULL;
}

static const char *set_frequency(struct pmuctl_event *event, struct event_label *label,
				 const char *value)
{
	event->flags |= PMUCTL_EVENT_FREQUENCY;
	return set_period(event, label, value);
}

static const char *set_name(struct pmuctl_event *event, struct event_label *label,
			    const char *value)
{
	if (!*value || label->has_own_name)
		return "give one name";
	free(label->name);
	label->name = copy_string(value);
	label->has_own_name = true;
	return NULL;
}

static const struct {
	const char *key;
	const char *(*set)(struct pmuctl_event *event, struct event_label *label,
			   const char *value);
} terms[] = {
	{ "period", set_period },
	{ "freq", set_frequency },
	{ "name", set_name },
};

/* Between single quotes, it may hold anything. */
static char *take_text(const char **at)
{
	const char *text = *at + strspn(*at, BLANKS);
	const char *quote = *text == '\'' ? strchr(text + 1, '\'') : NULL;
	int length = (int)(quote ? (size_t)(quote - ++text) : strcspn(text, BLANKS ",/={}"));

	*at = text + length + !!quote;
	*at += strspn(*at, BLANKS);
	return format_string("%.*s", length, text);
}

static char *set_term(struct pmuctl_event *event, struct event_label *label, const char *key,
		      const char *value)
{
	if (!value && *key && label->pmu && !label->event) {
		label->event = copy_string(key);
		return NULL;
	}
	for (size_t i = 0; i < ARRAY_SIZE(terms); i++) {
		const char *advice;

		if (strcmp(key, terms[i].key) != 0)
			continue;
		advice = terms[i].set(event, label, value ? value : "");
		if (!advice)
			return NULL;
		return format_string("bad term '%s=%s'; %s", key, value ? value : "", advice);
	}
	return format_string("terms such as '%s' are not supported; use period, freq and name, or a raw event rNNNN",
			     key);
}

char *terms_parse(struct pmuctl_event *event, struct event_label *label, const char **at)
{
	*at += strspn(*at, BLANKS);
	if (**at == '/')
		return NULL;
	for (;; ++*at) {
		char *key = take_text(at), *value = NULL, *problem;

		if (**at == '=') {
			++*at;
			value = take_text(at);
		}
		problem = set_term(event, label, key, value);
		free(value);
		free(key);
		if (problem || **at != ',')
			return problem;
	}
}
