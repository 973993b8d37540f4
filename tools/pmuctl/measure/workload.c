// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "measure/signals.h"
#include "measure/workload.h"
#include "util/descriptors.h"
#include "util/message.h"

static _Noreturn void run_child(char **command, int go, int failure)
{
	char byte;
	int error;

	if (read(go, &byte, 1) != 1)
		_exit(EXIT_OUR_FAILURE);
	signals_restore();
	descriptors_restore_limit();
	execvp(command[0], command);
	error = errno;
	_exit(write(failure, &error, sizeof(error)) < 0 ? EXIT_OUR_FAILURE : EXIT_CANNOT_RUN);
}

static _Noreturn void fail_to_start(const char *name)
{
	fail("cannot start '%s': %s; check 'ulimit -a'", name, strerror(errno));
}

void workload_prepare(struct workload *workload, char **command)
{
	int go[2], failure[2];

	*workload = (struct workload){ command[0] };
	if (pipe2(go, O_CLOEXEC) || pipe2(failure, O_CLOEXEC))
		fail_to_start(workload->name);
	workload->pid = fork();
	if (workload->pid < 0)
		fail_to_start(workload->name);
	if (!workload->pid) {
		close(go[1]);
		run_child(command, go[0], failure[1]);
	}

	close(go[0]);
	close(failure[1]);
	workload->go = go[1];
	workload->failure = failure[0];
}

void workload_release(struct workload *workload)
{
	int error = 0;

	if (write(workload->go, "", 1) < 0 || read(workload->failure, &error, sizeof(error)) < 0)
		fail_to_start(workload->name);
	close(workload->go);
	close(workload->failure);
	if (!error)
		return;

	waitpid(workload->pid, NULL, 0);
	if (error == ENOENT) {
		notice("command '%s' not found; check its name and PATH", workload->name);
		exit(EXIT_NOT_FOUND);
	}
	notice("cannot run '%s': %s; check that it is an executable program",
	       workload->name, strerror(error));
	exit(EXIT_CANNOT_RUN);
}

void workload_terminate(struct workload *workload)
{
	if (!workload->exited && !workload->terminated)
		workload->terminated = !kill(workload->pid, SIGTERM);
}

bool workload_reap(struct workload *workload)
{
	int status;

	if (wait4(workload->pid, &status, WNOHANG, &workload->usage) <= 0)
		return false;
	workload->exited = true;
	workload->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
	if (workload->terminated && workload->status == 128 + SIGTERM)
		workload->status = 0;
	return true;
}
