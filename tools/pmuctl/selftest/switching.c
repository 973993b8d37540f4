// SPDX-License-Identifier: GPL-2.0-only
/* Checks that a count follows its task, while another on the same CPU does far more. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "selftest/checks.h"
#include "selftest/gauge.h"
#include "selftest/loop.h"

#define NR_ROUNDS	50
#define ROUND_TURNS	(LOOP_TURNS / 10)
/* The calls that pass the turn are counted too. */
#define LEAST_TOLERANCE	0.01

static _Noreturn void answer(int socket)
{
	char token;

	while (read(socket, &token, 1) == 1) {
		loop_there(3 * ROUND_TURNS);
		send(socket, &token, 1, MSG_NOSIGNAL);
	}
	_exit(0);
}

static uint64_t count_rounds(struct gauge *gauge, int socket)
{
	uint64_t count;
	char token = 0;

	gauge_start(gauge);
	for (int i = 0; i < NR_ROUNDS; i++) {
		loop_here(ROUND_TURNS);
		if (send(socket, &token, 1, MSG_NOSIGNAL) != 1 || read(socket, &token, 1) != 1)
			fail("the test's second process has gone; run it again");
	}
	gauge_stop(gauge, &count);
	return count;
}

static void compare(const struct subject *subject, int socket)
{
	const struct yardstick *best = &subject->best;
	uint64_t alone, shared;
	struct gauge gauge;
	int nr_tries = 0;
	bool agrees;

	gauge_open(&gauge, &best->event, 1);
	do {
		alone = best->is_known ? NR_ROUNDS * ROUND_TURNS * LOOP_INSTRUCTIONS :
					 gauge_count_loop(&gauge, NR_ROUNDS * ROUND_TURNS);
		shared = count_rounds(&gauge, socket);
		agrees = is_near((double)shared, (double)alone,
				 MAX(best->tolerance, LEAST_TOLERANCE));
	} while (!agrees && ++nr_tries < NR_TRIES);
	findings_add(subject->findings, agrees && !gauge.flaw ? PASSED : FAILED, "switching",
		     "%" PRIu64 " %s across %u switches; %" PRIu64 " with none", shared, best->name,
		     2 * NR_ROUNDS, alone);
	gauge_close(&gauge);
}

void check_switching(const struct subject *subject)
{
	int sockets[2];
	pid_t child = socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) ? -1 : fork();

	if (child < 0)
		fail("cannot start a second process: %s; see 'ulimit -a'", strerror(errno));
	close(sockets[!child]);
	if (!child)
		answer(sockets[0]);
	compare(subject, sockets[1]);
	close(sockets[1]);
	waitpid(child, NULL, 0);
}
