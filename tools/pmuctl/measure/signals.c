// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "measure/signals.h"
#include "util/memory.h"

static struct {
	int number;
	sighandler_t ours;
	sighandler_t found;
} handlers[] = {
	{ SIGCHLD, SIG_DFL },
	{ SIGPIPE, SIG_IGN },
	{ SIGXFSZ, SIG_IGN },
};

static sigset_t found_mask;

static bool is_ignored(int number)
{
	struct sigaction action;

	return !sigaction(number, NULL, &action) && action.sa_handler == SIG_IGN;
}

static int open_signals(const sigset_t *wanted, sigset_t *mask_before)
{
	int fd = signalfd(-1, wanted, SFD_CLOEXEC | SFD_NONBLOCK);

	if (fd < 0)
		fail("cannot watch for signals: %s; check 'ulimit -n'", strerror(errno));
	sigprocmask(SIG_BLOCK, wanted, mask_before);
	return fd;
}

int signals_capture(void)
{
	sigset_t wanted;

	for (size_t i = 0; i < ARRAY_SIZE(handlers); i++)
		handlers[i].found = signal(handlers[i].number, handlers[i].ours);

	sigemptyset(&wanted);
	sigaddset(&wanted, SIGCHLD);
	sigaddset(&wanted, SIGINT);
	sigaddset(&wanted, SIGTERM);
	if (!is_ignored(SIGHUP))	/* as under nohup */
		sigaddset(&wanted, SIGHUP);
	return open_signals(&wanted, &found_mask);
}

int signals_watch(int number)
{
	sigset_t wanted;

	sigemptyset(&wanted);
	sigaddset(&wanted, number);
	return open_signals(&wanted, NULL);
}

bool signals_take(int fd)
{
	struct signalfd_siginfo received;

	return read(fd, &received, sizeof(received)) > 0;
}

void signals_restore(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(handlers); i++)
		signal(handlers[i].number, handlers[i].found);
	sigprocmask(SIG_SETMASK, &found_mask, NULL);
}

/* A script's background jobs ignore SIGINT, and their children inherit that. */
int signals_translate(int number)
{
	return is_ignored(number) ? SIGTERM : number;
}
