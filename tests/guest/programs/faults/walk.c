// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>

#include "walk.h"

#define PMUCTL_MODULE	"/pmuctl.ko"
#define EXAMPLE_MODULE	"/with/tests/pmuctl_example.ko"
#define PARAMETERS	"/sys/module/pmu_fault/parameters/"
#define PAUSE_US	5000
#define MOST_PAUSES	4000

struct image faulty_pmuctl, faulty_example;

static struct {
	const char *title;
	unsigned int nr_passed;
	int error;
	struct text failed;
} now;

struct text read_text(const char *path)
{
	int file = open(path, O_RDONLY);
	struct text text = {};

	if (file < 0)
		return text;
	assert_return_code(read(file, text.bytes, sizeof(text.bytes) - 1), errno);
	close(file);
	return text;
}

struct text take_stock(void)
{
	struct text stock = read_text(PARAMETERS "held");
	size_t length = strlen(stock.bytes);

	snprintf(stock.bytes + length, sizeof(stock.bytes) - length, "references=%ld",
		 strtol(read_text("/sys/module/pmuctl/refcnt").bytes, NULL, 10));
	return stock;
}

void await_stock(const struct text *stock)
{
	struct text found = take_stock();

	for (int i = 0; i < MOST_PAUSES && strcmp(found.bytes, stock->bytes) != 0; i++) {
		usleep(PAUSE_US);
		found = take_stock();
	}
	assert_string_equal(found.bytes, stock->bytes);
}

static void plan(unsigned int nr_to_pass, unsigned int nr_to_fail, int error)
{
	char text[64];

	snprintf(text, sizeof(text), "%u %u %d", nr_to_pass, nr_to_fail, error);
	write_file(PARAMETERS "plan", text);
}

void arm(void)
{
	plan(now.nr_passed, 1, now.error);
}

void run_out_of_memory(unsigned int nr)
{
	plan(0, nr, ENOMEM);
}

bool has_failed(void)
{
	now.failed = read_text(PARAMETERS "failed");
	now.failed.bytes[strcspn(now.failed.bytes, "\n")] = '\0';
	return *now.failed.bytes;
}

bool disarm(void)
{
	plan(0, 0, 0);
	return has_failed();
}

bool failed_in(const char *name)
{
	return strstr(now.failed.bytes, name);
}

int fault_error(void)
{
	return now.error;
}

void walk(const char *title, int error, void (*step)(void))
{
	struct text stock = take_stock();

	for (now = (typeof(now)){ title, .error = error };; now.nr_passed++) {
		step();
		await_stock(&stock);
		if (!*now.failed.bytes)
			break;
	}
	assert_int_not_equal(now.nr_passed, 0);
	printf("# %s, with %s: %u faults\n", title, strerrorname_np(error), now.nr_passed);
	now.title = NULL;
}

static bool is_loaded(const char *module)
{
	char path[64];

	snprintf(path, sizeof(path), "/sys/module/%s/refcnt", module);
	return !access(path, F_OK);
}

void unload(const char *module)
{
	if (is_loaded(module))
		assert_return_code(syscall(SYS_delete_module, module, 0), errno);
}

static void load(const char *path)
{
	struct image image = image_read(path);

	assert_int_equal(image_load(&image, ""), 0);
	image_free(&image);
}

int begin_tests(void **state)
{
	faulty_pmuctl = image_read_faulty(PMUCTL_MODULE);
	faulty_example = image_read_faulty(EXAMPLE_MODULE);
	unload("pmuctl");
	return 0;
}

int end_tests(void **state)
{
	image_free(&faulty_example);
	image_free(&faulty_pmuctl);
	load(PMUCTL_MODULE);
	return 0;
}

int begin_test(void **state)
{
	hurry_hotplug();
	pin_to(0);
	load(FAULT_MODULE);
	assert_int_equal(image_load(&faulty_pmuctl, ""), 0);
	return 0;
}

int end_test(void **state)
{
	struct text held;

	if (now.title)
		printf("# %s: stopped at call %u, '%s'\n", now.title, now.nr_passed + 1,
		       now.failed.bytes);
	now.title = NULL;
	disarm();
	restore_machine(state);
	hurry_hotplug();
	unload("pmuctl_example");
	unload("pmuctl");
	held = read_text(PARAMETERS "held");
	unload("pmu_fault");
	restore_machine(state);
	assert_string_equal(held.bytes, "");
	return 0;
}
