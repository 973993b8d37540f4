// SPDX-License-Identifier: GPL-2.0-only
/*
 * Loads and unloads the example driver, and pmuctl itself. That cannot go, nor perf have the
 * counters, while a dozen monitors are open. So now and then comes an ebb, in which workers
 * keep each monitor only briefly and pause for longer and longer.
 */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/syscall.h>

#include "monitor.h"
#include "roles.h"
#include "verdict.h"

#define MODULE		"pmuctl"
#define DRIVER		"pmuctl_example"
#define FIRST_EBB	500
#define LAST_EBB	1000000
#define LONGEST_TIDE	25000	/* operations */

static int load(const char *folder, const char *name, const char *parameters)
{
	char path[PATH_MAX];
	int file, err;

	snprintf(path, sizeof(path), "%s/%s.ko", folder, name);
	file = open(path, O_RDONLY | O_CLOEXEC);
	check(file >= 0, "%s: %m", path);
	err = (int)outcome(TEMP_FAILURE_RETRY(syscall(SYS_finit_module, file, parameters, 0)));
	close(file);
	return err;
}

/* A suspend interrupts the wait for the kernel's list of modules. */
static int unload(const char *name)
{
	return (int)outcome(TEMP_FAILURE_RETRY(syscall(SYS_delete_module, name, O_NONBLOCK)));
}

static void unload_driver(void)
{
	int err = unload(DRIVER);

	if (err != -ENOENT)
		tally(OP_DRIVER_UNLOAD, ALLOW(err, EWOULDBLOCK, EBUSY));
}

void driver_step(void)
{
	static const char *const scopes[] = {
		"scope=cpu", "scope=cpu", "scope=core", "scope=cluster", "scope=die",
		"scope=package", "scope=system",
	};

	unload_driver();
	/* Its symbols are missing while pmuctl is away. */
	if (access("/sys/module/" DRIVER, F_OK))
		tally(OP_DRIVER_LOAD, ALLOW(load(board->modules, DRIVER, ANY_OF(scopes)), ENOENT,
					    EBUSY, EEXIST));
}

static void unload_in_use(void)
{
	struct monitor *monitor = monitor_open();
	int err;

	if (!monitor)
		return;
	err = unload(MODULE);
	check(tally(OP_RMMOD_IN_USE, err == -EWOULDBLOCK), "rmmod of a module in use gave %d", err);
	monitor_close(monitor);
	monitor_put(monitor);
}

/* It tries so often that it comes right after the last close. Returns whether it got in. */
static bool reload(void)
{
	int err = -EWOULDBLOCK;

	unload_driver();
	for (int i = 0; i < 50 && err; i++) {
		err = unload(MODULE);
		usleep(err ? 2000 : 0);
	}
	if (!tally(OP_RMMOD, ALLOW(err, EWOULDBLOCK)))
		return false;
	tally(OP_INSMOD, ALLOW(load("", MODULE, ""), 0));
	return true;
}

/* A reload would hide what has built up, so the last third of a run has none. */
static bool wants_reload(void)
{
	return !tally_successes(OP_RMMOD) ||
	       (tally_total() < board->nr_wanted / 3 * 2 && one_in(2));
}

static void ebb(void)
{
	uint64_t perf_successes = tally_successes(OP_PERF);
	bool owes_reload = wants_reload();

	board->ebb = FIRST_EBB;
	while (!board->ending && (owes_reload || tally_successes(OP_PERF) == perf_successes)) {
		check(board->ebb < LAST_EBB, "with no monitor open, %s",
		      owes_reload ? "rmmod still fails" : "perf still gets no counter");
		pause_for(200);
		if (owes_reload)
			owes_reload = !reload();
		board->ebb += board->ebb / 8;
	}
	board->ebb = 0;
	end_pauses(UINT64_MAX);
}

void tide_step(void)
{
	static uint64_t turned_at;
	uint64_t length = board->nr_wanted / 3 < LONGEST_TIDE ? board->nr_wanted / 3 : LONGEST_TIDE;

	unload_in_use();
	if (tally_total() < turned_at + length)
		return;
	ebb();
	turned_at = tally_total();
}

void modules_restore(void)
{
	ALLOW(unload(DRIVER), ENOENT);
}
