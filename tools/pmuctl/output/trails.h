/* SPDX-License-Identifier: GPL-2.0-only */
/* An event's stacks as they are shown: from the task outwards, with names fit to print. */
#ifndef PMUCTL_OUTPUT_TRAILS_H
#define PMUCTL_OUTPUT_TRAILS_H

#include "analysis/profile.h"

enum label_kind { LABEL_TASK = 1, LABEL_KERNEL = 2, LABEL_INLINED = 4, LABEL_UNNAMED = 8 };

/* Equal labels have one address, and so have equal strings. */
struct label {
	size_t number;		/* 0, for whoever wants to number them */
	const char *text;
	const char *object;
	size_t kinds;
};

struct trail {
	const struct stack *stack;
	struct label **labels;
	size_t depth;
};

struct trails {
	struct trail *trails;
	size_t nr;
	struct pool labels;
	struct pool strings;
};

/* special is as for text_print(). */
void trails_make(struct trails *trails, const struct event_profile *event, const char *special);
void trails_free(struct trails *trails);

#endif
