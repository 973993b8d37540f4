/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_KUNIT_SUITE_H
#define PMUCTL_KUNIT_SUITE_H

#include <kunit/test.h>
#include <linux/module.h>
#include <linux/prandom.h>

#define SEED 20240607

/* Makes a module of an array of cases, and of any other fields of their suite. */
#define PMUCTL_SUITE(title, cases, ...)						\
	static struct kunit_suite suite = {					\
		.name = "pmuctl-" title, .test_cases = cases, __VA_ARGS__	\
	};									\
	kunit_test_suite(suite);						\
	MODULE_DESCRIPTION("Tests of pmuctl: " title);				\
	MODULE_IMPORT_NS(EXPORTED_FOR_KUNIT_TESTING);				\
	MODULE_LICENSE("GPL")

#endif
