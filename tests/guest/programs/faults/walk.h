/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes the module's first call to the kernel fail, then its second, and so on. */
#ifndef WALK_H
#define WALK_H

#include "../machine.h"
#include "image.h"

/* Each test begins with pmuctl newly loaded, and it must hold nothing once it is unloaded. */
#define FAULT_TEST(name) cmocka_unit_test_setup_teardown(name, begin_test, end_test)
#define RUN_FAULT_TESTS(tests) (cmocka_set_test_filter(getenv("TEST_PATTERN")), \
				cmocka_run_group_tests(tests, begin_tests, end_tests))

int begin_tests(void **state);
int end_tests(void **state);
int begin_test(void **state);
int end_test(void **state);

extern struct image faulty_pmuctl, faulty_example;
void unload(const char *module);

/*
 * A step calls arm(), does what is to fail, and calls disarm(). It is repeated
 * until no call has failed in between, and must give back all that it took.
 * With another error than ENOMEM, only calls that can give an errno fail.
 */
void walk(const char *title, int error, void (*step)(void));
void arm(void);
/* Both return whether a call has failed. */
bool has_failed(void);
bool disarm(void);
/* Whether the name of the call that failed contains this. */
bool failed_in(const char *name);
int fault_error(void);

/* Outside a walk: the next nr calls find no memory. */
void run_out_of_memory(unsigned int nr);

struct text {
	char bytes[4096];
};

/* It is empty if there is no such file. */
struct text read_text(const char *path);

/* What pmuctl has from the kernel, and the references to it. */
struct text take_stock(void);
/* Some of it is given back by workers. */
void await_stock(const struct text *stock);

#endif
