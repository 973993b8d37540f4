// SPDX-License-Identifier: GPL-2.0-only
/*
 * usage: soak SEED OPERATIONS FOLDER
 *
 * Uses and misuses the module from many threads at once, while others change the machine
 * under them, until that many operations are made and each kind has succeeded. FOLDER has
 * the example driver. "loop" must be on the PATH, and a setuid copy of it at ./secret.
 *
 * The seed decides each thread's stream of choices, but not how the threads interleave.
 * This process only directs: it makes no call on the module, so that it can report a hang.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "actor.h"
#include "hang.h"
#include "roles.h"
#include "starve.h"

#define TICK_US		50000
#define PROGRESS_S	60
#define IDLE_TICK	50	/* operations */
/* How long to go on for a kind that has not succeeded yet. */
#define MOST_OVERTIME	100000	/* operations */

static const struct role roles[] = {
	{ "root's worker", worker_step, 0, MOST_THREADS, 0, true },
	{ "root's worker", worker_step, 0, MOST_THREADS, 0, true },
	{ "nobody's worker", worker_step, 0, MOST_THREADS, NOBODY, true },
	{ "nobody's worker", worker_step, 0, MOST_THREADS, NOBODY, true },
	{ "root's target", target_step, 200, 1, 0, true },
	{ "nobody's target", target_step, 200, 2, NOBODY, true },
	{ "bystander", bystander_step, 2000, 1, NOBODY },
	{ "killer", killer_step, 2000 },
	{ "cgroups", cgroups_step, 500 },
	{ "hotplug", hotplug_step, 3000 },
	{ "sleep", sleep_step, 1000 },
	{ "perf", perf_step, 600 },
	{ "watchdog", watchdog_step, 5000 },
	{ "driver", driver_step, 1500 },
	{ "tide", tide_step, 1000 },
};

_Static_assert(ARRAY_SIZE(roles) <= MOST_ACTORS, "the board is too small");

static void bury(struct actor *actor, int status)
{
	bool was_killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;

	actor->pid = 0;
	if (!board->failed && status && !(was_killed && actor->role->is_mortal)) {
		fprintf(stderr, "soak: seed %lu: %s ended with the wait status %#x\n", board->seed,
			actor->role->name, status);
		board->failed = true;
	}
	if (!board->ending && !board->failed)
		actor_spawn(actor);
}

/* Returns whether any process is left. */
static bool tick(void)
{
	int status;
	pid_t pid;

	usleep(TICK_US);
	if (board->ebb)
		board->idle_time += IDLE_TICK;
	end_pauses(board->ending ? UINT64_MAX : board_clock());
	look_for_hangs();
	while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
		for (unsigned int i = 0; i < board->nr_actors; i++) {
			if (board->actors[i].pid == pid)
				bury(&board->actors[i], status);
		}
	}
	return !pid;
}

/* So that a run which the guest does not survive has said how far it came. */
static void show_progress(void)
{
	static time_t shown;
	time_t now = seconds_now();

	if (shown && now - shown < PROGRESS_S)
		return;
	if (shown)
		dprintf(STDOUT_FILENO, "# so far: %lu\n", tally_total());
	shown = now;
}

static bool is_enough(void)
{
	return tally_total() >= board->nr_wanted + (tally_find_missing() ? MOST_OVERTIME : 0);
}

static void run(void)
{
	board->nr_actors = ARRAY_SIZE(roles);
	for (unsigned int i = 0; i < board->nr_actors; i++)
		board->actors[i].role = &roles[i];
	for (unsigned int i = 0; i < board->nr_actors; i++)
		actor_spawn(&board->actors[i]);
	while (!board->failed && !is_enough()) {
		tick();
		show_progress();
	}

	board->ending = true;
	for (unsigned int i = 0; i < board->nr_actors; i++) {
		if (roles[i].is_mortal && board->actors[i].pid)
			kill(board->actors[i].pid, SIGKILL);
	}
	while (tick())
		continue;
}

static uint64_t parse_number(const char *text)
{
	char *end;
	uint64_t number = strtoull(text, &end, 10);

	check(*text && !*end, "'%s' is not a number", text);
	return number;
}

int main(int argc, char **argv)
{
	time_t began = seconds_now();

	if (argc != 4) {
		fprintf(stderr, "usage: soak SEED OPERATIONS FOLDER\n");
		return 2;
	}
	board = share(sizeof(*board));
	board->seed = parse_number(argv[1]);
	board->nr_wanted = parse_number(argv[2]);
	board->modules = argv[3];
	board->nr_cpus = sysconf(_SC_NPROCESSORS_CONF);
	check(!prctl(PR_SET_CHILD_SUBREAPER, 1), "prctl: %m");
	tally_init();
	machine_prepare();
	cgroups_prepare();
	starve_prepare();

	run();

	starve_restore();
	cgroups_restore();
	modules_restore();
	machine_restore();
	tally_print();
	printf("# %lu operations in %ld s of the guest's\n", tally_total(), seconds_now() - began);
	fflush(stdout);
	check(board->failed || !tally_find_missing(), "never succeeded: %s", tally_find_missing());
	return board->failed;
}
