/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_MEASURE_REFUSAL_H
#define PMUCTL_MEASURE_REFUSAL_H

#include <pmuctl.h>

#define INCOMPLETE_MESSAGE \
	"a task gained privilege or could not be followed, so the result is incomplete; run as root"

/*
 * The cause and the next step, to free. subject names the event or task that
 * the refusal's index points at.
 */
char *refusal_explain(const struct pmuctl_refusal *refusal, const char *subject);

#endif
