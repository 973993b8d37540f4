// SPDX-License-Identifier: GPL-2.0-only
/*
 * All that an unprivileged caller is given is searched for kernel addresses, and
 * for the debug kernel's marks of memory that was never set.
 */
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "access/users.h"
#include "records.h"

#define DIRECT_READS	"/sys/module/pmuctl/parameters/direct_reads"
#define RING_PAGES	256UL

static bool is_suspect(uint64_t word)
{
	/* An unset variable, and a slab's object that is new or was freed. */
	static const uint32_t marks[] = { 0xfefefefe, 0x5a5a5a5a, 0x6b6b6b6b };

	for (size_t i = 0; i < ARRAY_SIZE(marks); i++) {
		if ((uint32_t)word == marks[i] || word >> 32 == marks[i])
			return true;
	}
	/* The upper half of a refusal's first word is PMUCTL_NO_INDEX. */
	return is_kernel_address(word) && word >> 16 != 0xffffffff0000;
}

static size_t count_suspects(const void *bytes, size_t size)
{
	const uint64_t *words = bytes;
	size_t nr = 0;

	for (size_t i = 0; i < size / sizeof(*words); i++)
		nr += is_suspect(words[i]);
	return nr;
}

#define assert_clean(object) assert_int_equal(count_suspects(&(object), sizeof(object)), 0)

static void assert_zero(const void *from, const void *to)
{
	for (const char *byte = from; byte < (const char *)to; byte++)
		assert_int_equal(*byte, 0);
}

#define assert_padded(text) assert_zero((text) + strnlen(text, sizeof(text) - 1), &(text) + 1)

static void search_names(struct pmuctl_monitor *monitor, uint32_t pmu, uint32_t options)
{
	struct pmuctl_event_info event = { sizeof(event), pmu, .options = options };

	for (; !pmuctl_get_event(monitor, &event); event.index++) {
		assert_clean(event);
		assert_padded(event.name);
		assert_padded(event.unit);
	}
}

static void search_descriptions(void)
{
	struct pmuctl_monitor *monitor = open_monitor();
	struct pmuctl_pmu_info pmu = { sizeof(pmu) };
	struct pmuctl_info info = { sizeof(info) };

	assert_int_equal(pmuctl_get_info(monitor, &info), 0);
	assert_clean(info);
	assert_padded(info.version);
	for (; !pmuctl_get_pmu(monitor, &pmu); pmu.id++) {
		assert_clean(pmu);
		assert_padded(pmu.name);
		assert_padded(pmu.method);
		search_names(monitor, pmu.id, 0);
		search_names(monitor, pmu.id, PMUCTL_EVENT_INFO_FIELDS);
	}
	assert_true(pmu.id > 2);
}

static void descriptions_are_clean(void **state)
{
	as(USER(ALICE), search_descriptions);
}

static void *map(struct pmuctl_monitor *monitor, size_t length, off_t offset)
{
	void *mapping = mmap(NULL, length, PROT_READ, MAP_SHARED, pmuctl_fd(monitor), offset);

	assert_ptr_not_equal(mapping, MAP_FAILED);
	return mapping;
}

static void search_reads(struct pmuctl_monitor *monitor)
{
	struct pmuctl_value values[8] = {};
	struct pmuctl_ledger ledgers[2];
	struct pmuctl_task_info task;

	for (int rows = PMUCTL_ROWS_TOTAL; rows <= PMUCTL_ROWS_BY_TASK; rows++) {
		assert_true(pmuctl_read_values(monitor, rows, values, 8, sizeof(*values)) > 0);
		values[0].row = 0;
		values[1].row = 0;
		assert_clean(values);
	}
	assert_int_equal(pmuctl_read_ledgers(monitor, ledgers, 2, sizeof(*ledgers)), 1);
	assert_clean(ledgers);
	assert_int_equal(pmuctl_read_tasks(monitor, &task, 1, sizeof(task)), 1);
	assert_clean(task);
	assert_padded(task.name);
}

/* It has no libc, whose constants and errors would look like what we search for. */
static void run_system_calls(void)
{
	execlp("calls", "calls", NULL);
}

/* Returns the number of suspects in the whole ring, with its first page. */
static size_t record_system_calls(uint32_t flags)
{
	const struct pmuctl_event events[] = {
		HARDWARE(CPU_CYCLES, .period = 200000, .flags = flags),
		SOFTWARE(TASK_CLOCK, .period = 200000, .flags = flags),
	};
	struct pmuctl_config config = sampling(events, 2, PMUCTL_SAMPLE_CPU |
					       PMUCTL_SAMPLE_CALLCHAIN | PMUCTL_SAMPLE_REGS_USER |
					       PMUCTL_SAMPLE_STACK_USER);
	struct pmuctl_monitor *monitor = open_monitor();
	pid_t child = fork_stopped(NULL, run_system_calls);
	struct pmuctl_info info = { sizeof(info) };
	const struct pmuctl_ring_page *page;
	struct pmuctl_ledger ledgers[2];

	assert_int_equal(pmuctl_get_info(monitor, &info), 0);
	config.flags = PMUCTL_CONFIG_SIDEBAND | PMUCTL_CONFIG_BY_TASK;
	config.ring_pages = RING_PAGES;
	config.interval_ns = 10000000;
	config.user_registers = info.user_registers;
	config.user_stack_size = 16;
	assert_int_equal(pmuctl_configure(monitor, &config), 0);
	attach(monitor, child, PMUCTL_TASK_ON_EXEC);
	assert_int_equal(pmuctl_start(monitor), 0);
	kill(child, SIGCONT);
	expect_success(child);
	assert_int_equal(pmuctl_stop(monitor), 0);

	search_reads(monitor);
	assert_int_equal(pmuctl_read_ledgers(monitor, ledgers, 2, sizeof(*ledgers)), 1);
	assert_true(ledgers[0].nr_written > 10 && ledgers[1].nr_written > 0);
	page = map(monitor, (1 + 2 * RING_PAGES) * PAGE, 0);
	assert_zero(page->reserved, (const char *)page + PAGE);
	return count_suspects(page, (1 + RING_PAGES) * PAGE);
}

static void search_records(void)
{
	assert_int_equal(record_system_calls(PMUCTL_EVENT_NO_KERNEL), 0);
}

static void rings_and_reads_are_clean(void **state)
{
	as(USER(ALICE), search_records);
	/* The search does find them where they belong. */
	assert_true(record_system_calls(0) > 10);
}

static void search_direct_page(void)
{
	const struct pmuctl_event event = HARDWARE(CPU_CYCLES, .flags = PMUCTL_EVENT_NO_KERNEL);
	struct pmuctl_direct_request request = { sizeof(request) };
	struct pmuctl_config config = config_for(&event, 1);
	struct pmuctl_monitor *monitor = configure(&config);
	const struct pmuctl_direct_value *value;
	const struct pmuctl_direct_page *page;

	assert_return_code(ioctl(pmuctl_fd(monitor), PMUCTL_IOC_DIRECT, &request), errno);
	assert_clean(request);
	assert_int_equal(pmuctl_start(monitor), 0);
	assert_int_equal(pmuctl_stop(monitor), 0);
	page = map(monitor, request.length, (off_t)request.offset);
	value = (const void *)((const char *)page + page->values_offset);

	assert_clean(*page);
	assert_false(is_suspect(value->count) || is_suspect(value->time_enabled));
	/* raw is a counter's reading, which is close to all ones if that is 64 bits wide. */
	assert_int_equal(value->raw & ~value->mask, 0);
	assert_zero(value + 1, (const char *)page + request.length);
}

static void the_page_of_direct_reads_is_clean(void **state)
{
	write_file(DIRECT_READS, "1");
	as(USER(ALICE), search_direct_page);
}

static int forbid_direct_reads(void **state)
{
	write_file(DIRECT_READS, "0");
	return 0;
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		USER_TEST(descriptions_are_clean),
		USER_TEST(rings_and_reads_are_clean),
		cmocka_unit_test_teardown(the_page_of_direct_reads_is_clean, forbid_direct_reads),
	};

	return RUN_TESTS(tests);
}
