/* SPDX-License-Identifier: GPL-2.0-only */
/* The options that stat and record share. */
#ifndef PMUCTL_MEASURE_OPTIONS_H
#define PMUCTL_MEASURE_OPTIONS_H

#include <limits.h>

#include "measure/session.h"

/* These have no letter. */
enum {
	OPTION_ROTATE = SCHAR_MAX + 1,
	OPTION_EVENT_DB,
	FIRST_OWN_OPTION,
};

#define EVENT_DB_OPTION { "event-db", required_argument, NULL, OPTION_EVENT_DB }
#define EVENT_DB_USAGE \
	"      --event-db PATH   a vendor's JSON list of events, or a folder of them\n"

#define SESSION_OPTIONS						\
	{ "event", required_argument, NULL, 'e' },		\
	EVENT_DB_OPTION,					\
	{ "cgroup", required_argument, NULL, 'G' },		\
	{ "rotate", required_argument, NULL, OPTION_ROTATE },	\
	TARGET_OPTIONS

/* Each command describes -e itself. */
#define SESSION_USAGE									\
	EVENT_DB_USAGE									\
	TARGET_USAGE									\
	"  -G, --cgroup NAMES    a cgroup for each event so far, or one for all\n"	\
	"      --rotate MS       a turn's length, if the events do not all fit (4)\n"

/* Takes one of SESSION_OPTIONS. */
void session_add_option(struct session *session, int letter, const char *value);
/* Call it after the last option. */
void session_finish_options(struct session *session, char **operands);

#endif
