/* SPDX-License-Identifier: GPL-2.0-only */
/* Arithmetic over names, such as "100 * branch-misses / branches". */
#ifndef PMUCTL_METRICS_FORMULA_H
#define PMUCTL_METRICS_FORMULA_H

#include <stddef.h>

#define FORMULA_MAX_STEPS	1024
#define FORMULA_MAX_DEPTH	32

enum step_kind {
	STEP_NUMBER,
	STEP_NAME,
	STEP_QUOTED,		/* a name that can only be an event's */
	STEP_INPUT,		/* either, once it is bound */
	STEP_DURATION,
	STEP_NEGATE,
	STEP_ABS,
	STEP_ADD,
	STEP_SUBTRACT,
	STEP_MULTIPLY,
	STEP_DIVIDE,
	STEP_MIN,
	STEP_MAX,
};

struct step {
	enum step_kind kind;
	double number;
	size_t input;
	char *name;
	size_t offset;		/* of the name in the text */
};

/* Operands come before their operator. */
struct formula {
	struct step *steps;
	size_t nr;
};

/* Returns NULL, or a message to free and the offset that it is about. Free the formula anyway. */
char *formula_parse(struct formula *formula, const char *text, size_t *offset);
void formula_append(struct formula *formula, struct step step);
/* Gives NAN if any step has no finite value, or is a name that is not bound. */
double formula_evaluate(const struct formula *formula, const double *inputs, double duration);
void formula_free(struct formula *formula);

#endif
