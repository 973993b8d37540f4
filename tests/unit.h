/* SPDX-License-Identifier: GPL-2.0-only */
/* cmocka, for the test programs of the host and of the guests. */
#ifndef UNIT_H
#define UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

/* The utility has a function of this name. */
#undef fail

#define SEED 20240607
#define RUN_TESTS(tests) \
	(cmocka_set_test_filter(getenv("TEST_PATTERN")), cmocka_run_group_tests(tests, NULL, NULL))

#endif
