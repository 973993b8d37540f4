// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "measure/options.h"
#include "measure/resolve.h"
#include "util/message.h"

static uint32_t parse_rotation(const char *text)
{
	char *end;
	double microseconds = 1000 * strtod(text, &end) + 0.5;

	if (*end || text[strspn(text, "0123456789.")] || microseconds < 1)
		fail("bad value '%s' for --rotate; give milliseconds above 0, such as 10 or 2.5",
		     text);
	/* The module knows the range, and says what is nearest. */
	return microseconds < UINT32_MAX ? (uint32_t)microseconds : UINT32_MAX;
}

void session_add_option(struct session *session, int letter, const char *value)
{
	switch (letter) {
	case 'e':
		event_list_add(&session->events, value);
		break;
	case 'G':
		cgroups_assign(&session->cgroups, &session->events, value);
		break;
	case OPTION_EVENT_DB:
		resolve_add_event_db(value);
		break;
	case OPTION_ROTATE:
		session->rotation_us = parse_rotation(value);
		break;
	default:
		target_add_option(&session->target, letter, value);
	}
}

void session_finish_options(struct session *session, char **operands)
{
	if (cgroups_are_chosen(&session->cgroups)) {
		cgroups_check(&session->cgroups, &session->events);
		if (target_has_tasks(&session->target))
			fail("cgroups are measured on whole CPUs; leave out -p and -t");
		session->target.whole_cpus = true;
	}
	target_finish(&session->target, operands);
}
