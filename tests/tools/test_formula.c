// SPDX-License-Identifier: GPL-2.0-only
/* The arithmetic of metrics. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "metrics/formula.h"
#include "unit.h"
#include "util/memory.h"

enum binding { BINDS_SUM, BINDS_PRODUCT, BINDS_VALUE };

/* A name of one letter stands for that letter's place in the alphabet. */
static double value_of(const char *text)
{
	struct formula formula;
	size_t offset;
	char *problem = formula_parse(&formula, text, &offset);
	double value;

	if (problem)
		assert_string_equal(problem, text);
	for (size_t i = 0; i < formula.nr; i++) {
		struct step *step = &formula.steps[i];

		if (step->name) {
			step->kind = STEP_NUMBER;
			step->number = *step->name - 'a' + 1;
		}
	}
	value = formula_evaluate(&formula, NULL, 0);
	formula_free(&formula);
	return value;
}

static void operators_bind_as_in_arithmetic(void **state)
{
	static const struct {
		const char *text;
		double value;
	} cases[] = {
		{ "1 + 2 * 3", 7 }, { "(1+2)*3", 9 }, { "8 - 4 - 2", 2 }, { "8 / 4 / 2", 1 },
		{ "-2 * -3", 6 }, { "--2", 2 }, { "2--3", 5 }, { ".5e1", 5 }, { "0x10", 16 },
		{ "MIN(3, 1, 2)", 1 }, { "max(-1, abs(-4))", 4 }, { "d - a", 3 }, { "d-1", 3 },
		{ "'c/x=1,y/' * \"b\"", 6 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_true(value_of(cases[i].text) == cases[i].value);
	assert_false(signbit(value_of("-0")));
}

static void nothing_hides_a_division_by_zero(void **state)
{
	static const char *const cases[] = {
		"1 / 0", "0 / 0", "max(1 / 0, 3)", "min(3, 0 / 0)", "1 / (1 / 0)", "0 * (1 / 0)",
		"1e300 * 1e300",
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_true(isnan(value_of(cases[i])));
}

static void a_mistake_is_named_and_placed(void **state)
{
	static const struct {
		const char *text, *words;
		size_t offset;
	} cases[] = {
		{ "", "value is missing", 0 }, { "a +", "value is missing", 3 },
		{ "(a", "')' is missing", 2 }, { "a)", "no '('", 1 }, { "a b", "operator", 2 },
		{ "0,5", "with a point", 1 }, { "2x", "not a number", 0 },
		{ "1e999", "not a number", 0 }, { "1 + sqrt(a)", "no such function", 4 },
		{ "min(a)", "two values", 5 }, { "a / \"b", "not closed", 4 }, { "''", "empty", 0 },
		{ "cpu/event=1/", "needs quotes", 9 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct formula formula;
		size_t offset;
		char *problem = formula_parse(&formula, cases[i].text, &offset);

		assert_non_null(problem);
		if (!strstr(problem, cases[i].words))
			assert_string_equal(problem, cases[i].words);
		assert_int_equal(offset, cases[i].offset);
		formula_free(&formula);
		free(problem);
	}
}

static void expect_a_limit(const char *head, const char *tail, int most)
{
	for (int nr = most; nr <= most + 1; nr++) {
		char text[4 * FORMULA_MAX_STEPS], *end = text, *problem;
		struct formula formula;
		size_t offset;

		for (int i = 0; i < nr; i++)
			end = stpcpy(end, head);
		end = stpcpy(end, "1");
		for (int i = 0; i < nr; i++)
			end = stpcpy(end, tail);
		problem = formula_parse(&formula, text, &offset);
		assert_int_equal(!problem, nr == most);
		formula_free(&formula);
		free(problem);
	}
}

static void depth_and_length_have_their_limits(void **state)
{
	expect_a_limit("(", ")", FORMULA_MAX_DEPTH);
	expect_a_limit("", "+1", (FORMULA_MAX_STEPS - 1) / 2);
}

static void put_sign(FILE *file, const char *sign)
{
	static const char *const blanks[] = { "", " ", "\t " };

	/* With no blank, "a-b" would be one name. */
	fprintf(file, "%s%s%s", *sign == '-' ? " " : blanks[random() % 3], sign,
		blanks[random() % 3]);
}

/* NOLINTBEGIN(misc-no-recursion): formulas nest */
static double put_tree(FILE *file, int depth, enum binding needed);

static double put_call(FILE *file, int depth)
{
	bool is_min = random() % 2;
	double left, right;

	fputs(is_min ? "min(" : "Max (", file);
	left = put_tree(file, depth, BINDS_SUM);
	put_sign(file, ",");
	right = put_tree(file, depth, BINDS_SUM);
	fputc(')', file);
	if (isnan(left) || isnan(right))
		return NAN;
	return (left < right) == is_min ? left : right;
}

/* It has only the parentheses that it needs, so the parser must know the rest. */
static double put_operation(FILE *file, int depth, enum binding needed)
{
	static const char *const signs[] = { "+", "-", "*", "/" };
	const char *sign = signs[random() % ARRAY_SIZE(signs)];
	enum binding own = strchr("+-", *sign) ? BINDS_SUM : BINDS_PRODUCT;
	double left, right;

	fputs(own < needed ? "(" : "", file);
	left = put_tree(file, depth, own);
	put_sign(file, sign);
	right = put_tree(file, depth, own + 1);
	fputs(own < needed ? ")" : "", file);
	if (*sign == '/')
		return right != 0 ? left / right : NAN;
	if (*sign == '*')
		return left * right;
	return *sign == '+' ? left + right : left - right;
}

/* Prints a random formula, and returns its value. */
static double put_tree(FILE *file, int depth, enum binding needed)
{
	int number = (int)(random() % 26);

	switch (random() % (depth ? 10 : 2)) {
	case 0:
		fprintf(file, "%g", number / 4.0);
		return number / 4.0;
	case 1:
		fputc('a' + number, file);
		return number + 1;
	case 2:
		put_sign(file, "-");
		return -put_tree(file, depth - 1, BINDS_VALUE);
	case 3:
		return put_call(file, depth - 1);
	default:
		return put_operation(file, depth - 1, needed);
	}
}

/* NOLINTEND(misc-no-recursion) */

static void a_printed_tree_reads_back_with_its_value(void **state)
{
	int nr_undefined = 0;

	srandom(SEED);
	for (int round = 0; round < 5000; round++) {
		size_t size;
		char *text;
		FILE *file = open_memstream(&text, &size);
		double wanted = put_tree(file, 5, BINDS_SUM), got;

		fclose(file);
		got = value_of(text);
		if (isnan(wanted) ? !isnan(got) : got != wanted)
			assert_string_equal(text, "a formula with the value of its tree");
		nr_undefined += !!isnan(wanted);
		free(text);
	}
	assert_in_range(nr_undefined, 1, 1000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(operators_bind_as_in_arithmetic),
		cmocka_unit_test(nothing_hides_a_division_by_zero),
		cmocka_unit_test(a_mistake_is_named_and_placed),
		cmocka_unit_test(depth_and_length_have_their_limits),
		cmocka_unit_test(a_printed_tree_reads_back_with_its_value),
	};

	return RUN_TESTS(tests);
}
