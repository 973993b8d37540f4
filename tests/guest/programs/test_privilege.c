// SPDX-License-Identifier: GPL-2.0-only
/* A target that rises above its monitor's opener gives nothing more. Two CPUs. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <time.h>

#include "access/users.h"
#include "records.h"

#define SECRET		"/tmp/secret"
#define SUID_DUMPABLE	"/proc/sys/fs/suid_dumpable"
#define NR_FAULTS	2000
#define TURNS		3000000

/* Shared with the target. */
static struct {
	_Atomic uint64_t risen_at;
	_Atomic bool is_spinning;
} *notes;

static void (*rise)(void);
static bool is_to_be_lost;

static uint64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

/* Each of these gives records, or counts. */
static void do_secret_work(void)
{
	notes->risen_at = now();
	fault_pages(NR_FAULTS);
	prctl(PR_SET_NAME, "secret");
	assert_ptr_not_equal(mmap(NULL, PAGE, PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
			     MAP_FAILED);
	spin(TURNS);
	if (!fork()) {
		fault_pages(NR_FAULTS);
		_exit(0);
	}
}

static void work_and_rise(void)
{
	spin(TURNS);
	rise();
	do_secret_work();
}

static uint64_t time_of(struct reader *reader, const struct perf_event_header *record)
{
	const uint64_t *end = (const uint64_t *)((const char *)record + record->size);
	struct sample sample;

	return parse_sample(reader, record, &sample) ? sample.time : end[-2];
}

static void follow_a_rise(void)
{
	const struct pmuctl_event events[] = {
		SOFTWARE(PAGE_FAULTS),
		SOFTWARE(TASK_CLOCK, .period = 1000000, .flags = PMUCTL_EVENT_NO_KERNEL),
		HARDWARE(CPU_CYCLES, .period = 1000000, .flags = PMUCTL_EVENT_NO_KERNEL),
	};
	struct reader reader = { sampling(events, ARRAY_SIZE(events), PMUCTL_SAMPLE_CALLCHAIN) };
	pid_t child = fork_stopped(NULL, work_and_rise);
	size_t nr_before = 0, nr_after = 0;
	const struct perf_event_header *record;
	struct pmuctl_ledger ledgers[3];
	struct pmuctl_value faults;

	reader.config.flags |= PMUCTL_CONFIG_SIDEBAND;
	reader.monitor = configure(&reader.config);
	reader.ring = open_ring(reader.monitor, 0);
	notes->risen_at = 0;
	attach(reader.monitor, child, PMUCTL_TASK_INHERIT);
	assert_int_equal(pmuctl_start(reader.monitor), 0);
	kill(child, SIGCONT);
	expect_success(child);
	assert_int_equal(pmuctl_stop(reader.monitor), 0);

	while ((record = next_record(&reader)))
		++*(time_of(&reader, record) < notes->risen_at ? &nr_before : &nr_after);
	faults = value_of(reader.monitor, 0);
	assert_true(nr_before > 0);
	assert_int_equal(nr_after == 0, is_to_be_lost);
	assert_int_equal(faults.count < NR_FAULTS / 10, is_to_be_lost);
	assert_int_equal(faults.state,
			 is_to_be_lost ? PMUCTL_STATE_INCOMPLETE : PMUCTL_STATE_EXACT);

	/* A ledger would give the same away. */
	assert_int_equal(pmuctl_read_ledgers(reader.monitor, ledgers, 3, sizeof(*ledgers)), 1);
	assert_int_equal(ledgers[2].count, value_of(reader.monitor, 2).count);
}

static void expect_loss(void (*how)(void), uint64_t capabilities)
{
	rise = how;
	is_to_be_lost = true;
	as(USER(ALICE, capabilities), follow_a_rise);
	is_to_be_lost = false;
	as(USER(ALICE, capabilities | CAP(PERFMON)), follow_a_rise);
}

static void a_task_that_turns_non_dumpable_is_lost(void **state)
{
	expect_loss(turn_non_dumpable, 0);
}

static void become_bob(void)
{
	become(USER(BOB));
}

static void a_task_that_changes_its_user_is_lost(void **state)
{
	expect_loss(become_bob, CAP(SETUID));
}

static void *spin_until_risen(void *unused)
{
	pin_to(0);
	notes->is_spinning = true;
	while (!notes->risen_at)
		spin(1);
	fault_pages(NR_FAULTS);
	spin(TURNS);
	return NULL;
}

static void rise_beside_a_running_thread(void)
{
	pthread_t thread;

	notes->is_spinning = false;
	pin_to(1);
	assert_int_equal(pthread_create(&thread, NULL, spin_until_risen, NULL), 0);
	while (!notes->is_spinning)
		spin(1);
	turn_non_dumpable();
	notes->risen_at = now();
	_exit(pthread_join(thread, NULL));
}

static void a_thread_that_runs_elsewhere_is_lost_too(void **state)
{
	expect_loss(rise_beside_a_running_thread, 0);
}

static void fault_in_secret(void)
{
	turn_non_dumpable();
	fault_pages(NR_FAULTS);
	raise(SIGSTOP);
	prctl(PR_SET_DUMPABLE, 1);
	raise(SIGSTOP);
	fault_pages(NR_FAULTS);
}

static void run_to_next_stop(pid_t child)
{
	kill(child, SIGCONT);
	assert_int_equal(waitpid(child, NULL, WUNTRACED), child);
}

static void lose_and_attach_again(void)
{
	struct pmuctl_monitor *monitor = count_faults(0);
	pid_t child = fork_stopped(NULL, fault_in_secret);

	attach(monitor, child, 0);
	run_to_next_stop(child);
	assert_in_range(value_of(monitor, 0).count, 0, 50);
	run_to_next_stop(child);
	attach(monitor, child, 0);
	release_and_reap(child);
	assert_near(value_of(monitor, 0).count, NR_FAULTS + 50, 50);
	assert_int_equal(value_of(monitor, 0).state, PMUCTL_STATE_INCOMPLETE);
}

/* With no interrupt of ours, it is found out only at its switch. */
static void counts_are_held_back_until_a_new_attach(void **state)
{
	as(USER(ALICE), lose_and_attach_again);
}

/* Only its name may be told, which comes before its credentials and its mappings. */
static void run_secret(void)
{
	execl(SECRET, SECRET, "faults", "2000", NULL);
	_exit(1);
}

static void follow_an_exec(void)
{
	const struct pmuctl_event events[] = { SOFTWARE(PAGE_FAULTS) };
	struct reader reader = { sampling(events, 1, 0) };
	pid_t child = fork_stopped(NULL, run_secret);
	const struct perf_event_header *record;
	size_t nr_records = 0;

	reader.config.flags |= PMUCTL_CONFIG_SIDEBAND;
	reader.monitor = configure(&reader.config);
	reader.ring = open_ring(reader.monitor, 0);
	attach(reader.monitor, child, 0);
	assert_int_equal(pmuctl_start(reader.monitor), 0);
	kill(child, SIGCONT);
	expect_success(child);

	while ((record = next_record(&reader)))
		nr_records += record->type != PERF_RECORD_COMM;
	assert_int_equal(nr_records == 0, is_to_be_lost);
	assert_int_equal(value_of(reader.monitor, 0).count < NR_FAULTS / 10, is_to_be_lost);
	assert_int_equal(value_of(reader.monitor, 0).state,
			 is_to_be_lost ? PMUCTL_STATE_INCOMPLETE : PMUCTL_STATE_EXACT);
}

static void expect_exec(mode_t mode, bool is_lost)
{
	assert_return_code(chmod(SECRET, mode), errno);
	is_to_be_lost = is_lost;
	as(USER(ALICE), follow_an_exec);
	is_to_be_lost = false;
	as(USER(ALICE, CAP(PERFMON)), follow_an_exec);
}

static void a_program_that_gives_privilege_is_lost(void **state)
{
	const struct vfs_cap_data raw_sockets = {
		VFS_CAP_REVISION_2 | VFS_CAP_FLAGS_EFFECTIVE, { { CAP(NET_RAW) } }
	};

	expect_exec(0755, false);
	expect_exec(04755, true);
	expect_exec(02755, true);
	expect_exec(0711, true);

	/* This leaves a setuid program dumpable. */
	write_file(SUID_DUMPABLE, "1");
	expect_exec(04755, true);
	assert_return_code(setxattr(SECRET, "security.capability", &raw_sockets,
				    sizeof(raw_sockets), 0), errno);
	expect_exec(0755, true);
	write_file(SUID_DUMPABLE, "0");
	expect_exec(0755, true);
}

static int install_secret(void **state)
{
	int from = open("/with/tests/work", O_RDONLY), to = creat(SECRET, 0755);

	while (sendfile(to, from, NULL, 1 << 20) > 0)
		;
	return fchown(to, BOB, 50) | close(from) | close(to);
}

static int remove_secret(void **state)
{
	write_file(SUID_DUMPABLE, "0");
	return unlink(SECRET);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		USER_TEST(a_task_that_turns_non_dumpable_is_lost),
		USER_TEST(a_task_that_changes_its_user_is_lost),
		USER_TEST(a_thread_that_runs_elsewhere_is_lost_too),
		USER_TEST(counts_are_held_back_until_a_new_attach),
		cmocka_unit_test_setup_teardown(a_program_that_gives_privilege_is_lost,
						install_secret, remove_secret),
	};

	notes = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	return RUN_TESTS(tests);
}
