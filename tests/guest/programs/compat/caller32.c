// SPDX-License-Identifier: GPL-2.0-only
/*
 * Makes every call of the ABI from a 32-bit task, and looks at the last field of each
 * structure. Its status is the line of the first check that fails.
 */
#include <linux/errno.h>
#include <linux/perf_event.h>

#include <pmuctl.h>

#include "system32.h"

#define PAGE		4096L
#define RING_PAGES	16
#define ADDRESS(object)	((unsigned long)(object))
#define CALL(name, ...)	system_call(name, (const long[6]) { __VA_ARGS__ })
#define CHECK(truth)	do { if (!(truth)) CALL(EXIT, __LINE__); } while (0)

enum { EXIT = 1, OPEN = 5, GETPID = 20, IOCTL = 54, MMAP2 = 192 };
enum { READ_WRITE = 2, SHARED = 1, READABLE = 1 };

struct sample {
	struct perf_event_header header;
	__u64 ip;
	__u32 pid, tid;
};

static long device;

static long command(long number, const void *argument)
{
	return CALL(IOCTL, device, number, (long)argument);
}

static const void *map(long length, long first_page)
{
	long address = CALL(MMAP2, 0, length, READABLE, SHARED, device, first_page);

	CHECK(!(address & (PAGE - 1)));
	return (const char *)0 + address;
}

static void open_device(void)
{
	device = CALL(OPEN, (long)PMUCTL_DEVICE, READ_WRITE);
	CHECK(device >= 0);
}

static void describe(void)
{
	static struct pmuctl_info info = { sizeof(info) };
	static struct pmuctl_pmu_info pmu = { sizeof(pmu), .options = PMUCTL_PMU_INFO_BRIEF };
	static struct pmuctl_event_info field = {
		sizeof(field), .options = PMUCTL_EVENT_INFO_FIELDS
	};
	static __u8 cpus;

	CHECK(!command(PMUCTL_IOC_INFO, &info));
	CHECK(info.magic == PMUCTL_MAGIC && info.max_task_monitors == 64);
	pmu.cpus = ADDRESS(&cpus);
	pmu.cpus_size = 1;
	for (; !(pmu.flags & PMUCTL_PMU_CORE); pmu.id += !(pmu.flags & PMUCTL_PMU_CORE))
		CHECK(!command(PMUCTL_IOC_PMU_INFO, &pmu));
	CHECK(cpus == 3 && pmu.obstacle.index == PMUCTL_NO_INDEX);
	field.pmu = pmu.id;
	CHECK(!command(PMUCTL_IOC_EVENT_INFO, &field));
	CHECK(field.name[0] == 'e' && field.config & 1);
}

static void configure(__u64 period)
{
	static struct pmuctl_event events[2];
	static struct pmuctl_config config = {
		sizeof(config), PMUCTL_CONFIG_BY_TASK, .nr_events = 2, sizeof(*events),
		.target = PMUCTL_TARGET_TASKS, PMUCTL_SAMPLE_IP | PMUCTL_SAMPLE_TID, RING_PAGES,
	};

	config.events = ADDRESS(events);
	events[0].flags = PMUCTL_EVENT_NO_KERNEL;
	events[1].flags = PMUCTL_EVENT_NO_KERNEL;
	events[1].period = 1ULL << 63;
	CHECK(command(PMUCTL_IOC_CONFIGURE, &config) == -ERANGE);
	CHECK(config.refusal.index == 1 && config.refusal.detail == 1ULL << 62);
	events[1].period = period;
	config.interval_ns = 1;
	CHECK(command(PMUCTL_IOC_CONFIGURE, &config) == -ERANGE);
	CHECK(config.refusal.reason == PMUCTL_REASON_BAD_INTERVAL);
	config.interval_ns = 0;
	CHECK(!command(PMUCTL_IOC_CONFIGURE, &config));
}

static void run(const struct pmuctl_ring_page *ring)
{
	static struct pmuctl_task task;
	static struct pmuctl_attach attach = { sizeof(attach), .nr_tasks = 1, sizeof(task) };
	static struct pmuctl_selection both = { sizeof(both), 1 };
	static const __u8 cpus = 3;

	attach.tasks = ADDRESS(&task);
	both.cpus = ADDRESS(&cpus);
	CHECK(!command(PMUCTL_IOC_ATTACH, &attach));
	CHECK(!command(PMUCTL_IOC_RESET, 0));
	CHECK(!command(PMUCTL_IOC_START, &both));
	for (long i = 0; i < 1000000000 && !ring->head; i++)
		__atomic_signal_fence(__ATOMIC_SEQ_CST);
	CHECK(!command(PMUCTL_IOC_SNAPSHOT, &both));
	CHECK(!command(PMUCTL_IOC_STOP, 0));
}

static long read_into(long number, __u32 rows, void *values, __u32 size)
{
	static struct pmuctl_read request = { sizeof(request), .nr_values = 2 };

	request.rows = rows;
	request.values = ADDRESS(values);
	request.value_size = size;
	return command(number, &request);
}

static void count_and_sample(void)
{
	static struct pmuctl_ledger ledgers[2];
	static struct pmuctl_task_info tasks[2];
	static struct pmuctl_value values[2];
	const struct pmuctl_ring_page *ring;
	const struct sample *sample;
	long pid = CALL(GETPID);

	configure(1000000);
	ring = map((1 + 2 * RING_PAGES) * PAGE, 1);
	run(ring);

	sample = (const void *)((const char *)ring + ring->data_offset);
	CHECK(sample->header.type == PERF_RECORD_SAMPLE && sample->pid == pid);
	CHECK(sample->ip && !(sample->ip >> 32));
	CHECK(read_into(PMUCTL_IOC_READ, PMUCTL_ROWS_BY_TASK, values, sizeof(*values)) == 1);
	CHECK(values[1].row == pid && values[1].estimate >= 1000000);
	CHECK(read_into(PMUCTL_IOC_READ_LEDGER, 0, ledgers, sizeof(*ledgers)) == 1);
	CHECK(ledgers[1].count == values[1].count && ledgers[1].nr_written);
	CHECK(read_into(PMUCTL_IOC_READ_TASKS, PMUCTL_ROWS_BY_TASK, tasks, sizeof(*tasks)) == 1);
	CHECK(tasks[0].tid == pid && tasks[0].name[7] == '2');
}

static void map_direct_page(void)
{
	static struct pmuctl_direct_request request = { sizeof(request) };
	const struct pmuctl_direct_page *page;

	configure(0);
	CHECK(!command(PMUCTL_IOC_DIRECT, &request));
	page = map((long)request.length, (long)(request.offset / PAGE));
	CHECK(page->values_offset == sizeof(*page));
	CHECK(page->value_size == sizeof(struct pmuctl_direct_value));
}

/* It is to run on CPU 1 of two. */
int main(void)
{
	open_device();
	describe();
	count_and_sample();
	open_device();
	map_direct_page();
	return 0;
}
