// SPDX-License-Identifier: GPL-2.0-only
/* Who may configure and attach what. Each rule is tried from both sides. */
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "access/users.h"
#include "machine.h"

#define EVERY_CAPABILITY	((2ULL << CAP_CHECKPOINT_RESTORE) - 1)
#define NR_FAULTS		500

static uint32_t package_pmu;
static pid_t target, other_target;
static struct pmuctl_monitor *passed;

static struct pmuctl_refusal try_event(struct pmuctl_monitor *monitor, struct pmuctl_event event,
				       enum pmuctl_target kind)
{
	struct pmuctl_config config = config_for(&event, 1);
	int err;

	config.target = kind;
	config.ring_pages = 1;
	err = pmuctl_configure(monitor, &config);
	assert_int_equal(err, config.refusal.reason ? -EACCES : 0);
	close_monitor(monitor);
	return config.refusal;
}

/* All that needs privilege is refused for these reasons, or else is all allowed. */
static void expect_rights(bool is_privileged)
{
	int cgroup = open("/sys/fs/cgroup", O_RDONLY);
	const struct {
		struct pmuctl_event event;
		enum pmuctl_target target;
		enum pmuctl_reason reason;
	} cases[] = {
		{ HARDWARE(CPU_CYCLES, .flags = PMUCTL_EVENT_NO_KERNEL), PMUCTL_TARGET_TASKS },
		{ HARDWARE(CPU_CYCLES), PMUCTL_TARGET_TASKS, PMUCTL_REASON_KERNEL_DENIED },
		{ HARDWARE(CPU_CYCLES, .flags = PMUCTL_EVENT_NO_USER), PMUCTL_TARGET_TASKS,
		  PMUCTL_REASON_KERNEL_DENIED },
		{ SOFTWARE(CPU_CLOCK, .period = 1000000), PMUCTL_TARGET_TASKS,
		  PMUCTL_REASON_KERNEL_DENIED },
		{ HARDWARE(CPU_CYCLES, .flags = PMUCTL_EVENT_NO_KERNEL), PMUCTL_TARGET_CPUS,
		  PMUCTL_REASON_CPUS_DENIED },
		{ SOFTWARE(CPU_CLOCK, .flags = PMUCTL_EVENT_CGROUP, .cgroup_fd = cgroup),
		  PMUCTL_TARGET_CPUS, PMUCTL_REASON_CPUS_DENIED },
		{ example_event(package_pmu, 1), PMUCTL_TARGET_TASKS, PMUCTL_REASON_SHARED_DENIED },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		uint32_t wanted = is_privileged ? PMUCTL_REASON_NONE : cases[i].reason;

		assert_int_equal(try_event(open_monitor(), cases[i].event, cases[i].target).reason,
				 wanted);
	}
}

static void expect_privilege(void)
{
	expect_rights(true);
}

static void expect_no_privilege(void)
{
	expect_rights(false);
}

static void map_ids(const char *file, unsigned int outer)
{
	char line[32];

	snprintf(line, sizeof(line), "0 %u 1", outer);
	write_file(file, line);
}

static void become_root_of_a_namespace(void)
{
	uid_t user = getuid();

	assert_return_code(unshare(CLONE_NEWUSER), errno);
	write_file("/proc/self/setgroups", "deny");
	map_ids("/proc/self/uid_map", user);
	map_ids("/proc/self/gid_map", 0);
	assert_int_equal(getuid(), 0);
}

static void expect_no_privilege_in_a_namespace(void)
{
	become_root_of_a_namespace();
	expect_rights(false);
}

static void privilege_is_one_of_two_capabilities(void **state)
{
	package_pmu = load_example("package");
	as(USER(ALICE), expect_no_privilege);
	as(USER(ALICE, CAP(PERFMON)), expect_privilege);
	as(USER(ALICE, CAP(SYS_ADMIN)), expect_privilege);
	as(USER(0, EVERY_CAPABILITY & ~CAP(PERFMON) & ~CAP(SYS_ADMIN)), expect_no_privilege);
	as(USER(ALICE), expect_no_privilege_in_a_namespace);
}

static void expect_target_allowed(void)
{
	attach(count_faults(0), target, PMUCTL_TASK_PROCESS);
}

static void expect_target_refused(void)
{
	assert_attach_refused(count_faults(0), target, EACCES, TASK_DENIED);
}

static void a_task_is_for_those_who_could_trace_it(void **state)
{
	target = fork_idler(USER(ALICE));
	as(USER(ALICE), expect_target_allowed);
	as(USER(BOB), expect_target_refused);
	as(USER(BOB, CAP(PERFMON)), expect_target_allowed);
	as(USER(BOB, CAP(DAC_READ_SEARCH)), expect_target_refused);
	as(USER(BOB, CAP(DAC_READ_SEARCH) | CAP(SYS_PTRACE)), expect_target_allowed);

	target = fork_idler(USER(ALICE, .group = 50));
	as(USER(ALICE), expect_target_refused);

	target = fork_idler(USER(ALICE, CAP(NET_RAW)));
	as(USER(ALICE), expect_target_refused);
	as(USER(ALICE, CAP(NET_RAW)), expect_target_allowed);
}

static int open_proof(pid_t pid)
{
	char path[32];
	int proof;

	snprintf(path, sizeof(path), "/proc/%d/auxv", pid);
	proof = open(path, O_RDONLY);
	assert_return_code(proof, errno);
	return proof;
}

/* A proof of -1 is none. */
static enum pmuctl_reason attach_by_proof(struct pmuctl_monitor *monitor, pid_t pid, int proof)
{
	struct pmuctl_task task = { pid, proof < 0 ? 0 : PMUCTL_TASK_PROOF, proof };
	struct pmuctl_attach request = {
		sizeof(request), .tasks = (uintptr_t)&task, 1, sizeof(task)
	};
	int err = ioctl(pmuctl_fd(monitor), PMUCTL_IOC_ATTACH, &request) ? errno : 0;

	assert_int_equal(err, request.refusal.reason ? EACCES : 0);
	return request.refusal.reason;
}

static void hide_and_stop(void)
{
	turn_non_dumpable();
	raise(SIGSTOP);
}

static void try_proofs(void)
{
	pid_t child = fork_stopped(NULL, NULL), shy = fork_stopped(NULL, hide_and_stop);
	struct pmuctl_monitor *monitor = count_faults(0);
	int stale = open_proof(shy);

	assert_int_equal(attach_by_proof(monitor, child, -1), PMUCTL_REASON_TASK_DENIED);
	assert_int_equal(attach_by_proof(monitor, child, stale), PMUCTL_REASON_TASK_DENIED);
	assert_int_equal(attach_by_proof(monitor, child, open_proof(child)), PMUCTL_REASON_NONE);

	kill(shy, SIGCONT);
	assert_int_equal(waitpid(shy, NULL, WUNTRACED), shy);
	assert_int_equal(attach_by_proof(monitor, shy, stale), PMUCTL_REASON_TASK_DENIED);
	assert_attach_refused(monitor, shy, EACCES, TASK_DENIED);
}

static void a_proof_is_for_one_task_while_it_is_dumpable(void **state)
{
	as(USER(ALICE), try_proofs);
}

static void measure_self_unseen(void)
{
	struct pmuctl_monitor *monitor;

	turn_non_dumpable();
	monitor = count_faults(0);
	attach(monitor, 0, PMUCTL_TASK_INHERIT);
	other_target = fork();
	fault_pages(NR_FAULTS);
	if (!other_target)
		_exit(0);
	expect_success(other_target);
	assert_near(value_of(monitor, 0).count, 2 * NR_FAULTS + 100, 100);
	assert_int_equal(value_of(monitor, 0).state, PMUCTL_STATE_EXACT);
}

static void a_non_dumpable_program_may_measure_itself(void **state)
{
	as(USER(ALICE), measure_self_unseen);
}

static void fault_some(void)
{
	fault_pages(NR_FAULTS);
}

static void follow_into_a_namespace(void)
{
	pid_t inside = fork_stopped(become_root_of_a_namespace, fault_some);
	pid_t entering = fork_stopped(NULL, become_root_of_a_namespace);
	struct pmuctl_monitor *monitor = count_faults(0);

	attach(monitor, inside, 0);
	attach(monitor, entering, 0);
	release_and_reap(inside);
	release_and_reap(entering);
	assert_near(value_of(monitor, 0).count, NR_FAULTS + 100, 100);
	assert_int_equal(value_of(monitor, 0).state, PMUCTL_STATE_EXACT);
}

static void look_out_of_a_namespace(void)
{
	become_root_of_a_namespace();
	expect_target_refused();
	target = fork_stopped(NULL, NULL);
	expect_target_allowed();
}

static void a_user_namespace_is_seen_into_but_not_out_of(void **state)
{
	as(USER(ALICE), follow_into_a_namespace);
	target = fork_idler(USER(ALICE));
	as(USER(ALICE), look_out_of_a_namespace);
}

static pid_t first_row(struct pmuctl_monitor *monitor)
{
	struct pmuctl_task_info task;

	assert_int_equal(pmuctl_read_tasks(monitor, &task, 1, sizeof(task)), 1);
	return task.pid;
}

static void use_pids_as_init(void)
{
	struct pmuctl_monitor *monitor = count_faults(PMUCTL_CONFIG_BY_TASK);

	assert_attach_refused(monitor, target, ESRCH, NO_TASK);
	attach(monitor, 1, 0);
	assert_int_equal(first_row(monitor), 1);

	attach(passed, target, 0);
	assert_int_equal(first_row(passed), target);
}

static void make_a_pid_namespace(void)
{
	assert_return_code(unshare(CLONE_NEWPID), errno);
	as(USER(0, EVERY_CAPABILITY), use_pids_as_init);
}

static void pids_are_the_openers_whoever_calls(void **state)
{
	target = fork_idler(USER(ALICE));
	passed = count_faults(PMUCTL_CONFIG_BY_TASK);
	as(USER(0, EVERY_CAPABILITY), make_a_pid_namespace);
}

static void use_roots_monitor(void)
{
	assert_int_equal(try_event(passed, HARDWARE(CPU_CYCLES), PMUCTL_TARGET_CPUS).reason, 0);
}

static void roots_descriptor_takes_its_rights_along(void **state)
{
	passed = open_monitor();
	as(USER(BOB), use_roots_monitor);
}

static void expect_self_allowed(void)
{
	assert_int_equal(attach_by_proof(passed, 0, -1), PMUCTL_REASON_NONE);
}

static void expect_self_refused(void)
{
	struct pmuctl_direct_request request = { sizeof(request) };

	assert_int_equal(attach_by_proof(passed, 0, -1), PMUCTL_REASON_TASK_DENIED);
	assert_refusal(ioctl(pmuctl_fd(passed), PMUCTL_IOC_DIRECT, &request) ? -errno : 0,
		       request.refusal, EACCES, TASK_DENIED);
}

static void expect_own_proof_refused(void)
{
	assert_int_equal(attach_by_proof(passed, target, open_proof(target)),
			 PMUCTL_REASON_TASK_DENIED);
}

static struct pmuctl_monitor *open_as_alice(void)
{
	struct pmuctl_monitor *monitor;

	assert_return_code(seteuid(ALICE), errno);
	monitor = open_monitor();
	assert_return_code(seteuid(0), errno);
	return monitor;
}

/* A child has the descriptor just as if it had come over a socket. */
static void a_users_descriptor_gains_nothing_from_who_holds_it(void **state)
{
	const struct pmuctl_event event = HARDWARE(CPU_CYCLES, .flags = PMUCTL_EVENT_NO_KERNEL);
	struct pmuctl_config config = config_for(&event, 1);

	assert_int_equal(try_event(open_as_alice(), HARDWARE(CPU_CYCLES), config.target).reason,
			 PMUCTL_REASON_KERNEL_DENIED);
	write_file("/sys/module/pmuctl/parameters/direct_reads", "1");
	passed = open_as_alice();
	write_file("/sys/module/pmuctl/parameters/direct_reads", "0");
	assert_int_equal(pmuctl_configure(passed, &config), 0);

	target = fork_idler(USER(BOB));
	as(USER(0, EVERY_CAPABILITY), expect_self_refused);
	as(USER(BOB), expect_self_refused);
	as(USER(BOB), expect_own_proof_refused);
	as(USER(ALICE), expect_self_allowed);
}

static void fork_with_pid(pid_t pid)
{
	char line[16];

	snprintf(line, sizeof(line), "%d", pid - 1);
	write_file("/proc/sys/kernel/ns_last_pid", line);
	assert_int_equal(fork_stopped(NULL, fault_some), pid);
}

static void outlive_a_target(void)
{
	struct pmuctl_monitor *monitor = count_faults(0);
	pid_t pid = fork_stopped(NULL, NULL);
	int proof = open_proof(pid);
	uint64_t count;

	assert_int_equal(attach_by_proof(monitor, pid, proof), PMUCTL_REASON_NONE);
	release_and_reap(pid);
	count = value_of(monitor, 0).count;

	fork_with_pid(pid);
	assert_int_equal(attach_by_proof(monitor, pid, proof), PMUCTL_REASON_TASK_DENIED);
	release_and_reap(pid);
	assert_int_equal(value_of(monitor, 0).count, count);

	fork_with_pid(pid);
	assert_int_equal(attach_by_proof(monitor, pid, open_proof(pid)), PMUCTL_REASON_NONE);
	release_and_reap(pid);
	assert_near(value_of(monitor, 0).count, count + NR_FAULTS + 50, 50);
}

static void a_reused_pid_is_another_task(void **state)
{
	as(USER(ALICE, CAP(CHECKPOINT_RESTORE)), outlive_a_target);
}

static void hold_perf_event(void)
{
	struct perf_event_attr attr = {
		PERF_TYPE_HARDWARE, sizeof(attr), .exclude_kernel = 1, .exclude_hv = 1
	};

	assert_return_code(syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0), errno);
	become(USER(ALICE));
}

static void expect_holder(pid_t holder)
{
	const struct pmuctl_event event = HARDWARE(CPU_CYCLES, .flags = PMUCTL_EVENT_NO_KERNEL);
	struct pmuctl_config config = config_for(&event, 1);
	struct pmuctl_monitor *monitor = open_monitor();
	struct pmuctl_pmu_info pmu = { sizeof(pmu) };

	assert_refusal(pmuctl_configure(monitor, &config), config.refusal, EBUSY, PERF_BUSY);
	assert_int_equal(config.refusal.detail, holder);
	while (!pmuctl_get_pmu(monitor, &pmu) && !(pmu.flags & PMUCTL_PMU_CORE))
		pmu.id++;
	assert_int_equal(pmu.obstacle.reason, PMUCTL_REASON_PERF_BUSY);
	assert_int_equal(pmu.obstacle.detail, holder);
	assert_int_equal(pmu.holders[0], holder);
}

static void expect_holder_named(void)
{
	expect_holder(target);
}

static void expect_holder_hidden(void)
{
	expect_holder(0);
}

static void perfs_users_are_named_only_to_who_could_measure_them(void **state)
{
	target = fork_stopped(hold_perf_event, NULL);
	as(USER(ALICE), expect_holder_named);
	as(USER(BOB), expect_holder_hidden);
	as(USER(BOB, CAP(PERFMON)), expect_holder_named);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		MACHINE_TEST(privilege_is_one_of_two_capabilities),
		USER_TEST(a_task_is_for_those_who_could_trace_it),
		USER_TEST(a_proof_is_for_one_task_while_it_is_dumpable),
		USER_TEST(a_non_dumpable_program_may_measure_itself),
		USER_TEST(a_user_namespace_is_seen_into_but_not_out_of),
		USER_TEST(pids_are_the_openers_whoever_calls),
		USER_TEST(roots_descriptor_takes_its_rights_along),
		USER_TEST(a_users_descriptor_gains_nothing_from_who_holds_it),
		USER_TEST(a_reused_pid_is_another_task),
		USER_TEST(perfs_users_are_named_only_to_who_could_measure_them),
	};

	return RUN_TESTS(tests);
}
