// SPDX-License-Identifier: GPL-2.0-only
/* Faults in each call on a monitor. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "direct.h"
#include "faults/checks.h"

#define NOBODY		65534
#define FREE_RING_PAGES	128
#define TICK_NS		10000000
#define NR_THREADS	2

#ifdef __aarch64__
#define TRAP_SIGNAL	SIGILL
#else
#define TRAP_SIGNAL	SIGSEGV
#endif

#define CGROUPFS	"/sys/fs/cgroup"
#define OUTER_CGROUP	CGROUPFS "/faults"
#define INNER_CGROUP	OUTER_CGROUP "/inner"

#define USER_CLOCK SOFTWARE(CPU_CLOCK, .period = TICK_NS, .flags = PMUCTL_EVENT_NO_KERNEL)

static const struct pmuctl_event cycles = USER_CYCLES, ticks = USER_CLOCK;

static struct pmuctl_config wanted;
static unsigned int nr_refusals;
static sigjmp_buf after_trap;

/* On x86, a claim's NMI handler lingers. With one that lasts, no step waits for that. */
static void keep_claims(const struct pmuctl_event *events, uint32_t nr)
{
	struct pmuctl_config config = config_for_cpus(events, nr);

	configure(&config);
}

/* The group stays, and opens the device. Rings have only the memory that is free to all. */
static struct pmuctl_monitor *open_as_nobody(void)
{
	struct pmuctl_monitor *monitor;
	struct rlimit usual;

	assert_return_code(getrlimit(RLIMIT_MEMLOCK, &usual), errno);
	assert_return_code(setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){ 0, usual.rlim_max }), errno);
	assert_return_code(setresuid(NOBODY, NOBODY, 0), errno);
	monitor = open_monitor();
	assert_return_code(setresuid(0, 0, 0), errno);
	assert_return_code(setrlimit(RLIMIT_MEMLOCK, &usual), errno);
	return monitor;
}

static void configure_as_nobody(void)
{
	configure_with_fault(open_as_nobody(), wanted);
}

static void configure_as_root(void)
{
	configure_with_fault(open_monitor(), wanted);
}

/* The first rings fit only if not a page is still charged, since one more page does not. */
static void expect_whole_ring_quota(void)
{
	struct pmuctl_config config = config_for(&ticks, 1);

	config.ring_pages = FREE_RING_PAGES;
	assert_int_equal(pmuctl_configure(open_as_nobody(), &config), 0);
	config.ring_pages = 1;
	assert_int_equal(pmuctl_configure(open_as_nobody(), &config), -ENOMEM);
	assert_int_equal(config.refusal.reason, PMUCTL_REASON_RING_MEMORY);
}

static void configure_for_tasks_leaves_nothing_held(void **state)
{
	const struct pmuctl_event events[] = { USER_CYCLES, USER_CLOCK };

	keep_claims(&cycles, 1);
	wanted = config_for(events, ARRAY_SIZE(events));
	wanted.flags = PMUCTL_CONFIG_BY_TASK | PMUCTL_CONFIG_SIDEBAND;
	wanted.ring_pages = 1;
	wanted.interval_ns = TICK_NS;
	walk("CONFIGURE for tasks", ENOMEM, configure_as_nobody);
	walk("CONFIGURE for tasks", HOOK_ERROR, configure_as_nobody);
	expect_whole_ring_quota();
}

/* A cgroup is dying for as long as anyone has a reference to it. */
static void remove_cgroups(void)
{
	write_file(CGROUPFS "/cgroup.procs", "0");
	assert_return_code(rmdir(INNER_CGROUP), errno);
	for (int i = 0; !strstr(read_text(OUTER_CGROUP "/cgroup.stat").bytes,
				"nr_dying_descendants 0\n"); i++) {
		assert_true(i < 1000);
		usleep(20000);
	}
	assert_return_code(rmdir(OUTER_CGROUP), errno);
}

static void configure_for_cgroups_leaves_nothing_held(void **state)
{
	struct pmuctl_event events[] = {
		HARDWARE(CPU_CYCLES, .flags = PMUCTL_EVENT_CGROUP), SOFTWARE(CPU_CLOCK),
	};

	assert_return_code(mkdir(OUTER_CGROUP, 0700), errno);
	assert_return_code(mkdir(INNER_CGROUP, 0700), errno);
	write_file(INNER_CGROUP "/cgroup.procs", "0");
	events[0].cgroup_fd = open(INNER_CGROUP, O_RDONLY);

	keep_claims(&cycles, 1);
	wanted = config_for_cpus(events, ARRAY_SIZE(events));
	walk("CONFIGURE for a cgroup and CPUs", ENOMEM, configure_as_root);
	close(events[0].cgroup_fd);
	remove_cgroups();
}

/* A PMU keeps its domains, so each step has a new one. A claim would keep it from going. */
static void configure_for_domains(void)
{
	struct pmuctl_monitor *monitor = open_monitor();
	struct pmuctl_event event = load_driver_of_cores(monitor);
	struct pmuctl_config config = config_for_cpus(&event, 1);
	int result;

	arm();
	result = pmuctl_configure(monitor, &config);
	if (disarm()) {
		expect_refusal(result, &config.refusal);
		assert_string_equal(read_text("/sys/module/pmuctl_example/refcnt").bytes, "0\n");
		result = pmuctl_configure(monitor, &config);
	}
	assert_int_equal(result, 0);
	use_and_close(monitor, &config);
	unload("pmuctl_example");
}

static void configure_for_a_wider_scope_leaves_nothing_held(void **state)
{
	walk("CONFIGURE for a driver's domains", ENOMEM, configure_for_domains);
}

#ifdef __x86_64__
static void configure_for_energy_leaves_nothing_held(void **state)
{
	struct pmuctl_event package = { PMUCTL_TYPE_RAW, id_of_pmu(open_monitor(), "power"), 2 };

	keep_claims(&package, 1);
	wanted = config_for_cpus(&package, 1);
	walk("CONFIGURE for energy", ENOMEM, configure_as_root);
}
#endif

static struct pmuctl_monitor *configure_rows(void)
{
	struct pmuctl_config config = config_for(&cycles, 1);

	config.flags = PMUCTL_CONFIG_BY_TASK;
	return configure(&config);
}

static int nr_rows(struct pmuctl_monitor *monitor)
{
	return pmuctl_read_tasks(monitor, NULL, 0, sizeof(struct pmuctl_task_info));
}

static void attach_process(void)
{
	struct pmuctl_monitor *monitor = configure_rows();
	struct pmuctl_refusal refusal;
	bool is_whole = true;
	pid_t self = 0;
	int result;

	arm();
	result = pmuctl_attach_tasks(monitor, &self, 1, PMUCTL_TASK_PROCESS, &refusal);
	/* It can do without spares for future threads. */
	if (disarm() && result) {
		expect_refusal(result, &refusal);
		assert_int_equal(refusal.index, 0);
		nr_refusals++;
		/* It can have all of the threads, or say that it has not. */
		is_whole = !nr_rows(monitor);
		attach(monitor, 0, PMUCTL_TASK_PROCESS);
	}
	assert_int_equal(nr_rows(monitor), 1 + NR_THREADS);
	if (is_whole) {
		expect_counts(monitor, 1);
	} else {
		assert_int_equal(pmuctl_start(monitor), 0);
		spin(1000);
		assert_int_equal(value_of(monitor, 0).state, PMUCTL_STATE_INCOMPLETE);
	}
	close_monitor(monitor);
}

static void *sleep_for_good(void *unused)
{
	pause();
	return NULL;
}

static void attach_takes_all_threads_or_says_so(void **state)
{
	pthread_t threads[NR_THREADS];

	for (int i = 0; i < NR_THREADS; i++)
		assert_int_equal(pthread_create(&threads[i], NULL, sleep_for_good, NULL), 0);
	keep_claims(&cycles, 1);
	/* It keeps the hooks in place, which spares each step the patching of the kernel. */
	configure_rows();
	walk("ATTACH", ENOMEM, attach_process);
	assert_true(nr_refusals > NR_THREADS);
}

static int ask_for_direct(struct pmuctl_monitor *monitor, struct pmuctl_direct_request *request)
{
	*request = (struct pmuctl_direct_request){ .size = sizeof(*request) };
	return ioctl(pmuctl_fd(monitor), PMUCTL_IOC_DIRECT, request) ? -errno : 0;
}

static void *map_direct(struct pmuctl_monitor *monitor, const struct pmuctl_direct_request *request)
{
	return mmap(NULL, request->length, PROT_READ, MAP_SHARED, pmuctl_fd(monitor),
		    (off_t)request->offset);
}

static void leave_trap(int signal)
{
	siglongjmp(after_trap, 1);
}

static bool may_read_counters(void)
{
	struct sigaction action = { .sa_handler = leave_trap }, usual;

	assert_return_code(sigaction(TRAP_SIGNAL, &action, &usual), errno);
	if (sigsetjmp(after_trap, true)) {
		sigaction(TRAP_SIGNAL, &usual, NULL);
		return false;
	}
	read_counter(0);
	sigaction(TRAP_SIGNAL, &usual, NULL);
	return true;
}

static void read_directly(void)
{
	struct pmuctl_config config = config_for(&cycles, 1);
	struct pmuctl_monitor *monitor = configure(&config);
	struct pmuctl_direct_request request;
	struct pmuctl_direct_page *page;
	int result;

	arm();
	result = ask_for_direct(monitor, &request);
	page = result ? MAP_FAILED : map_direct(monitor, &request);
	if (!result && page == MAP_FAILED)
		assert_int_equal(errno, ENOMEM);
	assert_int_equal(page == MAP_FAILED, disarm());

	if (result) {
		expect_refusal(result, &request.refusal);
		assert_false(may_read_counters());
		assert_int_equal(ask_for_direct(monitor, &request), 0);
	}
	if (page == MAP_FAILED)
		page = map_direct(monitor, &request);
	assert_ptr_not_equal(page, MAP_FAILED);
	expect_counts(monitor, 1);
	assert_true(page->flags & PMUCTL_DIRECT_USABLE);
	assert_true(may_read_counters());
	munmap(page, request.length);
	close_monitor(monitor);
}

static void direct_grants_nothing_if_it_fails(void **state)
{
	configure_rows();
	walk("DIRECT and its mmap", ENOMEM, read_directly);
}

static void map_and_read_ledger(void)
{
	struct pmuctl_config config = config_for_cpus(&ticks, 1);
	struct pmuctl_ring *ring = NULL;
	struct pmuctl_monitor *monitor;
	struct pmuctl_ledger ledger;
	const void *records;
	int result;

	config.ring_pages = 1;
	monitor = configure(&config);
	arm();
	result = pmuctl_ring_open(monitor, 0, &ring) ?:
		 pmuctl_read_ledgers(monitor, &ledger, 1, sizeof(ledger));
	pmuctl_ring_close(ring);
	assert_int_equal(result, disarm() ? -ENOMEM : 1);

	ring = open_ring(monitor, 0);
	assert_int_equal(pmuctl_start(monitor), 0);
	for (int i = 0; !pmuctl_ring_peek(ring, &records); i++) {
		assert_true(i < 10000);
		spin(20000);
	}
	assert_int_equal(pmuctl_stop(monitor), 0);
	assert_int_equal(pmuctl_read_ledgers(monitor, &ledger, 1, sizeof(ledger)), 1);
	assert_int_not_equal(ledger.nr_written, 0);
	close_monitors(NULL);
}

static void a_ring_and_its_ledger_can_be_asked_for_again(void **state)
{
	walk("a ring's mmap and READ_LEDGER", ENOMEM, map_and_read_ledger);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		FAULT_TEST(configure_for_tasks_leaves_nothing_held),
		FAULT_TEST(configure_for_cgroups_leaves_nothing_held),
		FAULT_TEST(configure_for_a_wider_scope_leaves_nothing_held),
#ifdef __x86_64__
		FAULT_TEST(configure_for_energy_leaves_nothing_held),
#endif
		FAULT_TEST(direct_grants_nothing_if_it_fails),
		FAULT_TEST(a_ring_and_its_ledger_can_be_asked_for_again),
		FAULT_TEST(attach_takes_all_threads_or_says_so),
	};

	return RUN_FAULT_TESTS(tests);
}
