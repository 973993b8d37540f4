/* SPDX-License-Identifier: GPL-2.0-only */
/* What a profile tells apart within a call chain. */
#ifndef PMUCTL_ANALYSIS_FRAMES_H
#define PMUCTL_ANALYSIS_FRAMES_H

#include "analysis/chain.h"
#include "analysis/filter.h"

/* Equal frames have one address, and so have equal strings. It has no padding. */
struct frame {
	const struct object *object;	/* or NULL */
	const char *function;		/* or NULL */
	const char *line;		/* "file:number", if lines are wanted and known */
	uint64_t place;			/* its function's start, or else its own; 0 if inlined */
	uint16_t in_kernel;
	uint16_t inlined;
	uint16_t is_wanted;		/* by the filter */
	uint16_t starts_thread;		/* so a chain that gets here is whole */
};

/* The frames at one address: those that are inlined there, and then the one with the code. */
struct spot {
	const struct object *object;
	uint64_t place;
	uint16_t in_kernel, is_return;
	uint32_t is_expanded;
	size_t nr;
	const struct frame **frames;
};

struct frames {
	struct names *names;
	const struct filter *filter;
	bool by_line;
	struct index spots;
	struct index frames;
	struct pool strings;
};

void frames_init(struct frames *frames, struct names *names, const struct filter *filter,
		 bool by_line);
/* map is the one that has the step, or NULL. Without expand, the spot has one frame. */
const struct spot *frames_at(struct frames *frames, const struct map *map,
			     const struct step *step, bool expand);
/* A live JIT runs its code before we have read its name, and uses addresses again. */
void frames_forget_jits(struct frames *frames);
void frames_free(struct frames *frames);

/* Whether signal handlers return to the place. No call comes before that return address. */
bool is_signal_return(struct names *names, struct object *object, uint64_t place);
/* The function, or else OBJECT+0xPLACE. Raw bytes, to free. */
char *frame_label(const struct frame *frame);
/* The object's name, or [unknown]. */
const char *frame_object(const struct frame *frame);
/* An order that does not depend on addresses in memory. */
int frame_compare(const struct frame *left, const struct frame *right);

#endif
