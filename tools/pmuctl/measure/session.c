// SPDX-License-Identifier: GPL-2.0-only
#include <poll.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "measure/refusal.h"
#include "measure/session.h"
#include "measure/signals.h"
#include "util/clock.h"
#include "util/memory.h"
#include "util/proc.h"

#define COMMANDS_AT_ONCE 64

uint64_t session_clock(void)
{
	return clock_read(CLOCK_MONOTONIC);
}

void session_check_phases(const struct session *session)
{
	if (session->schedule.is_manual && !session->control.is_open)
		fail("with -D -1 alone, nothing would be measured; add --control");
}

/*
 * The fork comes first, so that the child never holds the monitor open, and
 * keeps the affinity and limits that we were given.
 */
void session_open(struct session *session)
{
	session->signals = signals_capture();
	if (session->target.command)
		workload_prepare(&session->workload, session->target.command);
	device_open(&session->device);
}

void session_reopen(struct session *session)
{
	if (session->workload.exited)
		workload_prepare(&session->workload, session->target.command);
	device_open(&session->device);
	session->stopped = false;
	session->nr_scheduled = 0;
	stopwatch_reset(&session->stopwatch);
}

static _Noreturn void fail_to_attach(const struct pmuctl_refusal *refusal, const char *kind,
				     pid_t pid)
{
	fail("%s", refusal_explain(refusal, format_string("%s %d", kind, pid)));
}

static void attach(struct session *session, const struct pid_list *list,
		   const char *kind, uint32_t flags)
{
	struct pmuctl_refusal refusal;
	int err;

	if (!list->nr)
		return;
	err = pmuctl_attach_tasks(session->device.monitor, list->pids, list->nr, flags,
				  &refusal);
	if (!refusal.reason) {
		device_expect(err, "attach");
		return;
	}
	if (refusal.index != PMUCTL_NO_INDEX)
		fail_to_attach(&refusal, kind, list->pids[refusal.index]);
	fail("%s", refusal_explain(&refusal, NULL));
}

/* Returns false if it has exited before its turn. */
static bool attach_if_alive(struct session *session, pid_t tid, pid_t pid, uint32_t flags)
{
	struct pmuctl_refusal refusal;
	int err = pmuctl_attach_tasks(session->device.monitor, &tid, 1, flags, &refusal);

	if (!refusal.reason)
		device_expect(err, "attach");
	else if (refusal.reason != PMUCTL_REASON_NO_TASK)
		fail_to_attach(&refusal, "process", pid);
	return !err;
}

/* The threads that it has now, and none that come later. Returns whether there were any. */
static bool attach_present_threads(struct session *session, pid_t pid)
{
	DIR *threads = proc_open_threads(pid);
	bool any = false;
	pid_t tid;

	if (!proc_is_ours())
		fail("/proc is not that of this pid namespace, so -i cannot find the threads; mount one that is, or use -t");
	if (!threads)
		return false;
	while ((tid = proc_next_pid(threads)))
		any |= attach_if_alive(session, tid, pid, 0);
	closedir(threads);
	return any;
}

static void attach_all_tasks(struct session *session, uint32_t family)
{
	DIR *processes = opendir("/proc");
	pid_t pid;

	if (!(session->device.info.rights & PMUCTL_RIGHT_ANY_TASK))
		fail("no permission to measure all threads; name a process with -p, or " AS_ROOT);
	if (!processes || !proc_is_ours())
		fail("/proc is not that of this pid namespace, so the threads cannot be found; mount one that is, or use -p");
	while ((pid = proc_next_pid(processes))) {
		if (family)
			attach_if_alive(session, pid, pid, family);
		else
			attach_present_threads(session, pid);
	}
	closedir(processes);
}

void session_attach(struct session *session, uint32_t thread_flags)
{
	const struct target *target = &session->target;
	uint32_t family = target->no_inherit ? 0 : PMUCTL_TASK_PROCESS | PMUCTL_TASK_INHERIT;
	struct pid_list child = { &session->workload.pid, 1 };

	if (target->all_tasks) {
		attach_all_tasks(session, family);
	} else if (target->no_inherit) {
		for (size_t i = 0; i < target->processes.nr; i++) {
			if (!attach_present_threads(session, target->processes.pids[i]))
				fail_to_attach(&(struct pmuctl_refusal){ PMUCTL_REASON_NO_TASK },
					       "process", target->processes.pids[i]);
		}
	} else {
		attach(session, &target->processes, "process", family);
	}
	attach(session, &target->threads, "thread", target->no_inherit ? 0 : thread_flags);
	if (target_is_command(target))
		attach(session, &child, "process", family | PMUCTL_TASK_ON_EXEC);
}

/*
 * Starts or stops the CPUs, and notes when the average one did so. A command runs
 * neither at the very start nor at the end, so there is no IPI to save for it.
 */
static void switch_cpus(struct session *session, bool on)
{
	struct pmuctl_monitor *monitor = session->device.monitor;
	uint64_t before;

	if (session->stopped || on == stopwatch_runs(&session->stopwatch))
		return;
	if (session->by_affinity && !target_is_command(&session->target))
		device_expect(pmuctl_set_options(monitor, PMUCTL_OPTION_AFFINITY), "use affinity");
	before = session_clock();
	device_expect(on ? pmuctl_start(monitor) : pmuctl_stop(monitor), on ? "start" : "stop");
	/* Nor is there for a read of stopped counters. */
	pmuctl_set_options(monitor, 0);
	stopwatch_press(&session->stopwatch, before + (session_clock() - before) / 2);
}

void session_start(struct session *session)
{
	switch_cpus(session, schedule_begins_on(&session->schedule));
	if (session->target.command)
		workload_release(&session->workload);
	session->began = session_clock();
}

/* With a command, only its exit ends the session, so that its status is known. */
static bool signals_end_it(struct session *session)
{
	struct signalfd_siginfo received;

	while (read(session->signals, &received, sizeof(received)) > 0) {
		int number = (int)received.ssi_signo;

		session->interrupted |= number != SIGCHLD;
		if (!session->target.command) {
			if (number != SIGCHLD)
				return true;
		} else if (number == SIGCHLD) {
			if (workload_reap(&session->workload))
				return true;
		} else if (number != SIGINT || received.ssi_code != SI_KERNEL) {
			/* Ctrl-C has reached the command already. */
			kill(session->workload.pid, signals_translate(number));
		}
	}
	return false;
}

static void obey_commands(struct session *session)
{
	enum control_command command;

	/* A flood of them must not keep us from the rings and the signals. */
	for (int i = 0; i < COMMANDS_AT_ONCE && (command = control_next(&session->control)); i++) {
		if (command == CONTROL_STOP) {
			session->interrupted = true;
			session_end(session);
		} else if (command != CONTROL_PING) {
			switch_cpus(session, command == CONTROL_ENABLE);
		}
		control_answer(&session->control);
	}
}

/* These two are in ns after the start. */
static uint64_t time_to_end(const struct session *session)
{
	const struct schedule *schedule = &session->schedule;

	if (!session->timeout)
		return NEVER;
	return session->timeout + (schedule->nr ? schedule->times[0] : 0);
}

static uint64_t time_to_switch(const struct session *session)
{
	return schedule_time(&session->schedule, session->nr_scheduled);
}

static void keep_times(struct session *session)
{
	uint64_t now = session_clock() - session->began;

	while (time_to_switch(session) <= now)
		switch_cpus(session, ++session->nr_scheduled % 2);
	if (time_to_end(session) <= now)
		session_end(session);
}

static struct timespec longest_wait(const struct session *session, int timeout_ms)
{
	uint64_t now = session_clock() - session->began, wait = timeout_ms * NS_PER_MS;
	uint64_t next = MIN(time_to_switch(session), time_to_end(session));

	if (!session->stopped)
		wait = MIN(wait, next > now ? next - now : 0);
	return (struct timespec){ (time_t)(wait / NS_PER_SECOND), (long)(wait % NS_PER_SECOND) };
}

bool session_wait_for(struct session *session, int timeout_ms, int fd)
{
	struct timespec wait = longest_wait(session, timeout_ms);
	struct pollfd watched[] = {
		{ session->signals, POLLIN },
		{ session->stopped ? -1 : pmuctl_fd(session->device.monitor), POLLIN },
		{ control_fd(&session->control), POLLIN },
		{ fd, POLLIN },
	};

	ppoll(watched, ARRAY_SIZE(watched), &wait, NULL);
	obey_commands(session);
	if (signals_end_it(session))
		return false;
	keep_times(session);
	if (!target_is_command(&session->target))
		session->interrupted |= watched[1].revents & POLLHUP ||
					target_tasks_are_gone(&session->target);
	if (!session->target.command)
		return !session->stopped && !session->interrupted;

	/* Nothing is left to measure, but the command has still to be reaped. */
	if (watched[1].revents & POLLHUP)
		session_stop(session);
	return true;
}

bool session_wait(struct session *session)
{
	return session_wait_for(session, SESSION_WAIT_MS, -1);
}

void session_stop(struct session *session)
{
	if (!session->stopped && !session->stopwatch.nr)
		notice("measuring was never switched on; shorten -D, or send 'enable' to --control");
	switch_cpus(session, false);
	session->stopped = true;
}

void session_end(struct session *session)
{
	session_stop(session);
	if (session->target.command)
		workload_terminate(&session->workload);
}

void session_reap(struct session *session)
{
	while (session->target.command && !session->workload.exited)
		session_wait(session);
}

struct pmuctl_value *session_read(const struct session *session)
{
	struct pmuctl_value *values = allocate(session->events.nr, sizeof(*values));

	device_expect(pmuctl_read_values(session->device.monitor, PMUCTL_ROWS_TOTAL, values,
					 session->events.nr, sizeof(*values)),
		      "read the counts");
	return values;
}
