// SPDX-License-Identifier: GPL-2.0-only
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <time.h>
#include <unistd.h>

#include "measure/refusal.h"
#include "measure/session.h"
#include "measure/signals.h"
#include "util/memory.h"

#define WAIT_MS 1000

uint64_t session_clock(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

/* The fork comes first, so that the child never holds the monitor open. */
void session_open(struct session *session)
{
	session->signals = signals_capture();
	if (session->target.command)
		workload_prepare(&session->workload, session->target.command);
	device_open(&session->device);
}

static void attach(struct session *session, const struct pid_list *list,
		   const char *kind, uint32_t flags)
{
	struct pmuctl_refusal refusal;
	char *subject = NULL;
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
		subject = format_string("%s %d", kind, list->pids[refusal.index]);
	fail("%s", refusal_explain(&refusal, subject));
}

static void attach_targets(struct session *session, uint32_t thread_flags)
{
	const uint32_t family = PMUCTL_TASK_PROCESS | PMUCTL_TASK_INHERIT;
	const struct target *target = &session->target;
	struct pid_list child = { &session->workload.pid, 1 };

	attach(session, &target->processes, "process", family);
	attach(session, &target->threads, "thread", thread_flags);
	if (target_is_command(target))
		attach(session, &child, "process", family | PMUCTL_TASK_ON_EXEC);
}

void session_configure(struct session *session, struct pmuctl_config *config,
		       uint32_t thread_flags)
{
	const struct pmuctl_refusal *refusal = &config->refusal;
	const struct target *target = &session->target;
	struct event_list *list = &session->events;
	int err;

	if (!(session->device.info.rights & PMUCTL_RIGHT_KERNEL))
		event_list_default_to_user(list);

	config->size = sizeof(*config);
	config->events = (uintptr_t)list->events;
	config->nr_events = list->nr;
	config->event_size = sizeof(*list->events);
	config->target = target->whole_cpus ? PMUCTL_TARGET_CPUS : PMUCTL_TARGET_TASKS;
	if (target->some_cpus) {
		config->cpus = (uintptr_t)&target->cpus;
		config->cpus_size = sizeof(target->cpus);
	}

	err = pmuctl_configure(session->device.monitor, config);
	if (refusal->reason)
		fail("%s", refusal_explain(refusal, refusal->index == PMUCTL_NO_INDEX ?
					   NULL : list->labels[refusal->index].name));
	device_expect(err, "configure the events");
	attach_targets(session, thread_flags);
}

void session_start(struct session *session)
{
	session->began = session_clock();
	device_expect(pmuctl_start(session->device.monitor), "start");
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

bool session_wait(struct session *session)
{
	struct pollfd watched[] = {
		{ session->signals, POLLIN },
		{ session->stopped ? -1 : pmuctl_fd(session->device.monitor), POLLIN },
	};

	poll(watched, ARRAY_SIZE(watched), WAIT_MS);
	if (signals_end_it(session))
		return false;
	if (!session->target.command)
		return !(watched[1].revents & POLLHUP) && !target_tasks_are_gone(&session->target);

	/* Nothing is left to measure, but the command has still to be reaped. */
	if (watched[1].revents & POLLHUP)
		session_stop(session);
	return true;
}

void session_stop(struct session *session)
{
	if (session->stopped)
		return;
	device_expect(pmuctl_stop(session->device.monitor), "stop");
	session->elapsed = session_clock() - session->began;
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
