// SPDX-License-Identifier: GPL-2.0-only
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "measure/refusal.h"
#include "measure/session.h"
#include "measure/signals.h"
#include "profile/proc.h"
#include "util/clock.h"
#include "util/memory.h"

uint64_t session_clock(void)
{
	return clock_read(CLOCK_MONOTONIC);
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

/* The threads that it has now, and none that come later. */
static void attach_present_threads(struct session *session, pid_t pid)
{
	struct pmuctl_refusal refusal = { PMUCTL_REASON_NO_TASK };
	DIR *threads = proc_open_threads(pid);
	bool any = false;
	pid_t tid;

	if (!proc_is_ours())
		fail("/proc is not that of this pid namespace, so -i cannot find the threads; mount one that is, or use -t");
	/* A thread may exit before its turn. */
	while (threads && (tid = proc_next_pid(threads))) {
		int err = pmuctl_attach_tasks(session->device.monitor, &tid, 1, 0, &refusal);

		if (!refusal.reason)
			device_expect(err, "attach");
		else if (refusal.reason != PMUCTL_REASON_NO_TASK)
			fail_to_attach(&refusal, "process", pid);
		any |= !err;
	}
	if (!any)
		fail_to_attach(&refusal, "process", pid);
	closedir(threads);
}

void session_attach(struct session *session, uint32_t thread_flags)
{
	const struct target *target = &session->target;
	uint32_t family = target->no_inherit ? 0 : PMUCTL_TASK_PROCESS | PMUCTL_TASK_INHERIT;
	struct pid_list child = { &session->workload.pid, 1 };

	if (target->no_inherit) {
		for (size_t i = 0; i < target->processes.nr; i++)
			attach_present_threads(session, target->processes.pids[i]);
	} else {
		attach(session, &target->processes, "process", family);
	}
	attach(session, &target->threads, "thread", target->no_inherit ? 0 : thread_flags);
	if (target_is_command(target))
		attach(session, &child, "process", family | PMUCTL_TASK_ON_EXEC);
}

/*
 * Starts or stops the CPUs, and returns when the average one did so. A command
 * runs at neither moment, so there is no IPI to save for it.
 */
static uint64_t switch_cpus(struct session *session, int (*act)(struct pmuctl_monitor *),
			    const char *verb)
{
	struct pmuctl_monitor *monitor = session->device.monitor;
	uint64_t before;

	if (session->by_affinity && !target_is_command(&session->target))
		device_expect(pmuctl_set_options(monitor, PMUCTL_OPTION_AFFINITY), "use affinity");
	before = session_clock();
	device_expect(act(monitor), verb);
	/* Nor is there for a read of stopped counters. */
	pmuctl_set_options(monitor, 0);
	return before + (session_clock() - before) / 2;
}

void session_start(struct session *session)
{
	session->began = switch_cpus(session, pmuctl_start, "start");
	if (session->target.command)
		workload_release(&session->workload);
}

/* With a command, only its exit ends the session, so that its status is known. */
static bool signals_end_it(struct session *session)
{
	struct signalfd_siginfo received;

	while (read(session->signals, &received, sizeof(received)) > 0) {
		int number = (int)received.ssi_signo;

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

bool session_wait_for(struct session *session, int timeout_ms, int fd)
{
	struct pollfd watched[] = {
		{ session->signals, POLLIN },
		{ session->stopped ? -1 : pmuctl_fd(session->device.monitor), POLLIN },
		{ fd, POLLIN },
	};

	poll(watched, ARRAY_SIZE(watched), timeout_ms);
	if (signals_end_it(session))
		return false;
	if (!session->target.command)
		return !(watched[1].revents & POLLHUP) && !target_tasks_are_gone(&session->target);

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
	if (session->stopped)
		return;
	session->elapsed = switch_cpus(session, pmuctl_stop, "stop") - session->began;
	session->stopped = true;
}

struct pmuctl_value *session_read(const struct session *session)
{
	struct pmuctl_value *values = allocate(session->events.nr, sizeof(*values));

	device_expect(pmuctl_read_values(session->device.monitor, PMUCTL_ROWS_TOTAL, values,
					 session->events.nr, sizeof(*values)),
		      "read the counts");
	return values;
}
