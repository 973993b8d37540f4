// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <locale.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "metrics/formula.h"
#include "util/memory.h"

struct parser {
	struct formula *formula;
	const char *text;
	const char *at;
	unsigned int depth;
	char *problem;
};

static const struct function {
	const char *name;
	enum step_kind kind;
	bool takes_several;
} functions[] = {
	{ "abs", STEP_ABS },
	{ "max", STEP_MAX, true },
	{ "min", STEP_MIN, true },
};

static bool parse_sum(struct parser *parser);

static bool refuse(struct parser *parser, const char *problem)
{
	parser->problem = copy_string(problem);
	return false;
}

static char peek(struct parser *parser)
{
	parser->at += strspn(parser->at, " \t");
	return *parser->at;
}

static bool take(struct parser *parser, char wanted)
{
	if (peek(parser) != wanted)
		return false;
	parser->at++;
	return true;
}

void formula_append(struct formula *formula, struct step step)
{
	formula->steps = grow(formula->steps, formula->nr, sizeof(step));
	formula->steps[formula->nr++] = step;
}

static bool emit(struct parser *parser, struct step step)
{
	formula_append(parser->formula, step);
	return parser->formula->nr <= FORMULA_MAX_STEPS ||
	       refuse(parser, "the formula is too long; shorten it");
}

static bool emit_operator(struct parser *parser, enum step_kind kind)
{
	return emit(parser, (struct step){ .kind = kind });
}

static bool emit_name(struct parser *parser, enum step_kind kind, const char *name, size_t length)
{
	return emit(parser, (struct step){
		.kind = kind,
		.name = check_memory(strndup(name, length)),
		.offset = name - parser->text,
	});
}

static bool starts_name(char letter)
{
	return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
	       letter == '_';
}

/* A hyphen before a letter is part of a name, as in branch-misses. */
static size_t name_length(const char *name)
{
	const char *end = name;

	while (starts_name(*end) || isdigit((unsigned char)*end) || *end == '.' || *end == ':' ||
	       (*end == '-' && starts_name(end[1])))
		end++;
	return end - name;
}

static bool parse_number(struct parser *parser)
{
	locale_t plain = check_memory(newlocale(LC_ALL_MASK, "C", NULL));
	char *end;
	double number = strtod_l(parser->at, &end, plain);

	freelocale(plain);
	if (end == parser->at || starts_name(*end) || *end == '.' || !isfinite(number))
		return refuse(parser, "this is not a number; write one as 4, 0.25 or 1e9");
	parser->at = end;
	return emit(parser, (struct step){ .kind = STEP_NUMBER, .number = number });
}

static bool parse_quoted(struct parser *parser)
{
	const char *name = parser->at + 1, *end = strchr(name, *parser->at);

	if (!end)
		return refuse(parser, "this quote is not closed; end the event with another");
	if (end == name)
		return refuse(parser, "these quotes are empty; put an event between them");
	parser->at = end + 1;
	return emit_name(parser, STEP_QUOTED, name, end - name);
}

static bool close_parenthesis(struct parser *parser)
{
	return take(parser, ')') ||
	       refuse(parser, "an operator or ')' is missing here; use + - * / between values, and close each '('");
}

/* NOLINTBEGIN(misc-no-recursion): FORMULA_MAX_DEPTH bounds it */
static bool parse_arguments(struct parser *parser, const struct function *function)
{
	if (!parse_sum(parser))
		return false;
	if (!function->takes_several)
		return emit_operator(parser, function->kind) && close_parenthesis(parser);
	if (peek(parser) != ',')
		return refuse(parser, "min and max take two values or more; put commas between them");
	while (take(parser, ',')) {
		if (!parse_sum(parser) || !emit_operator(parser, function->kind))
			return false;
	}
	return close_parenthesis(parser);
}

static bool parse_name(struct parser *parser)
{
	const char *name = parser->at;
	size_t length = name_length(name);

	parser->at += length;
	if (!take(parser, '('))
		return emit_name(parser, STEP_NAME, name, length);
	for (size_t i = 0; i < ARRAY_SIZE(functions); i++) {
		if (strlen(functions[i].name) == length &&
		    !strncasecmp(name, functions[i].name, length))
			return parse_arguments(parser, &functions[i]);
	}
	parser->at = name;
	return refuse(parser, "there is no such function; use abs, max or min");
}

static bool parse_value(struct parser *parser)
{
	char first = peek(parser);

	if (take(parser, '('))
		return parse_sum(parser) && close_parenthesis(parser);
	if (first == '"' || first == '\'')
		return parse_quoted(parser);
	if (isdigit((unsigned char)first) || first == '.')
		return parse_number(parser);
	if (starts_name(first))
		return parse_name(parser);
	return refuse(parser, "a value is missing here; write a number, an event, a metric or '('");
}

static bool parse_signed(struct parser *parser)
{
	bool is_negative = false;

	while (take(parser, '-'))
		is_negative = !is_negative;
	return parse_value(parser) && (!is_negative || emit_operator(parser, STEP_NEGATE));
}

static bool parse_product(struct parser *parser)
{
	bool good = parse_signed(parser);

	while (good && (take(parser, '*') || take(parser, '/'))) {
		enum step_kind kind = parser->at[-1] == '*' ? STEP_MULTIPLY : STEP_DIVIDE;

		good = parse_signed(parser) && emit_operator(parser, kind);
	}
	return good;
}

static bool parse_sum(struct parser *parser)
{
	bool good;

	if (parser->depth++ > FORMULA_MAX_DEPTH)
		return refuse(parser, "the parentheses are nested too deeply; make a part of it a metric of its own");
	good = parse_product(parser);
	while (good && (take(parser, '+') || take(parser, '-'))) {
		enum step_kind kind = parser->at[-1] == '+' ? STEP_ADD : STEP_SUBTRACT;

		good = parse_product(parser) && emit_operator(parser, kind);
	}
	parser->depth--;
	return good;
}

/* NOLINTEND(misc-no-recursion) */

static const char *explain_leftover(char first)
{
	switch (first) {
	case ')':
		return "this ')' has no '('; remove it";
	case ',':
		return "a comma is only for min and max; write decimals with a point, as in 0.25";
	case '=':
	case '@':
		return "an event with terms needs quotes; write it as \"cpu/event=0x3c/\"";
	default:
		return "an operator is missing here; use + - * / between values";
	}
}

char *formula_parse(struct formula *formula, const char *text, size_t *offset)
{
	struct parser parser = { formula, text, text };

	*formula = (struct formula){};
	if (parse_sum(&parser) && peek(&parser))
		refuse(&parser, explain_leftover(*parser.at));
	*offset = parser.at - text;
	return parser.problem;
}

static double combine(enum step_kind kind, double left, double right)
{
	switch (kind) {
	case STEP_ADD:
		return left + right;
	case STEP_SUBTRACT:
		return left - right;
	case STEP_MULTIPLY:
		return left * right;
	case STEP_DIVIDE:
		return right != 0 ? left / right : NAN;
	case STEP_MIN:
		return fmin(left, right);
	default:
		return fmax(left, right);
	}
}

double formula_evaluate(const struct formula *formula, const double *inputs, double duration)
{
	double below[FORMULA_MAX_STEPS], top = NAN;
	size_t nr = 0;

	for (size_t i = 0; i < formula->nr; i++) {
		const struct step *step = &formula->steps[i];

		switch (step->kind) {
		case STEP_NAME:
		case STEP_QUOTED:
			return NAN;
		case STEP_NUMBER:
			below[nr++] = top;
			top = step->number;
			break;
		case STEP_INPUT:
			below[nr++] = top;
			top = inputs[step->input];
			break;
		case STEP_DURATION:
			below[nr++] = top;
			top = duration;
			break;
		case STEP_NEGATE:
			top = -top;
			break;
		case STEP_ABS:
			top = fabs(top);
			break;
		default:
			top = nr ? combine(step->kind, below[--nr], top) : NAN;
		}
		if (!isfinite(top))
			return NAN;
	}
	/* Nobody wants to read -0.00. */
	return top == 0 ? 0 : top;
}

void formula_free(struct formula *formula)
{
	for (size_t i = 0; i < formula->nr; i++)
		free(formula->steps[i].name);
	free(formula->steps);
	*formula = (struct formula){};
}
