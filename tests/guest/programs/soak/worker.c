// SPDX-License-Identifier: GPL-2.0-only
/* A process whose threads all work on the same few monitors, and heed each other not at all. */
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>

#include "calls.h"
#include "draft.h"
#include "invalid.h"
#include "life.h"
#include "mappings.h"
#include "queries.h"
#include "reads.h"
#include "records.h"
#include "roles.h"
#include "verdict.h"

#define NR_SLOTS	3
#define STEPS_IN_EBB	8
#define STEPS_IN_STORM	3

static struct monitor *slots[NR_SLOTS];
static pthread_mutex_t slots_lock = PTHREAD_MUTEX_INITIALIZER;

static struct monitor *get_from(struct monitor *const *slot)
{
	struct monitor *monitor;

	pthread_mutex_lock(&slots_lock);
	monitor = *slot;
	if (monitor)
		monitor->nr_references++;
	pthread_mutex_unlock(&slots_lock);
	return monitor;
}

/* The slot takes over the reference, and what it had is closed. */
static void replace(struct monitor **slot, struct monitor *monitor)
{
	struct monitor *old;

	pthread_mutex_lock(&slots_lock);
	old = *slot;
	*slot = monitor;
	pthread_mutex_unlock(&slots_lock);
	if (old) {
		monitor_close(old);
		monitor_put(old);
	}
}

static bool prepare(struct monitor *monitor, bool is_storm)
{
	struct draft draft;
	bool configured;

	draft_begin(&draft, monitor, is_storm);
	configured = configure(monitor, &draft);
	draft_end(&draft);
	if (!configured)
		return false;
	if (draft_suits_direct(&draft) && may_ask_for_direct_reads() && !one_in(4))
		attach_directly(monitor);
	else
		attach_tasks(monitor);
	return true;
}

static void set_up(struct monitor *monitor)
{
	if (!prepare(monitor, false))
		return;
	add_mapping(monitor);
	start(monitor);
}

static void wait_for_records(struct monitor *monitor)
{
	struct pollfd watch = { monitor->file, POLLIN };
	int result = poll(&watch, 1, (int)sometimes(8, below(20)));

	check(result >= 0 || errno == EINTR, "poll: %m");
	check(!(watch.revents & ~(POLLIN | POLLHUP | (monitor->closed ? POLLNVAL : 0))),
	      "poll gave %#x", watch.revents);
	tally(OP_POLL, result > 0);
}

/* If the original is closed meanwhile, the copy's close is the last. */
static void use_a_copy(struct monitor *monitor)
{
	int copy = dup(monitor->file);

	if (!tally(OP_DUP, copy >= 0))
		return;
	check(tally(OP_SNAPSHOT, !ioctl(copy, PMUCTL_IOC_SNAPSHOT, NULL)), "SNAPSHOT: %m");
	close(copy);
}

static void use_configured(struct monitor *monitor)
{
	static const struct choice choices[] = {
		CHOICE(150, start), CHOICE(90, stop), CHOICE(30, reset), CHOICE(40, snapshot),
		CHOICE(170, read_totals), CHOICE(60, read_by_cpu), CHOICE(80, read_by_task),
		CHOICE(50, read_ledgers), CHOICE(12, attach_tasks), CHOICE(3, attach_directly),
		CHOICE(40, wait_for_records), CHOICE(10, use_a_copy), CHOICE(10, ask_anything),
		CHOICE(10, add_mapping), CHOICE(3, map_wrongly), CHOICE(1, set_up),
		CHOICE(40, spoil_framing), CHOICE(110, spoil_field),
	};

	CHOOSE(choices)->act(monitor);
}

static void use_any_monitor(void)
{
	static const struct choice early_choices[] = {
		CHOICE(1, set_up), CHOICE(2, call_too_early), CHOICE(1, wait_for_records),
	};
	struct monitor **slot = &ANY_OF(slots), *monitor = get_from(slot);

	if (!monitor) {
		replace(slot, monitor_open());
		return;
	}
	if (monitor->configured)
		use_configured(monitor);
	else
		CHOOSE(early_choices)->act(monitor);
	monitor_put(monitor);
}

static void close_any_monitor(void)
{
	replace(&ANY_OF(slots), NULL);
}

/* It is over at once, and often ends by a close or an unmap with interrupts in flight. */
static void raise_a_storm(void)
{
	struct monitor *monitor = monitor_open();
	uint32_t cpu = sched_getcpu();
	struct pmuctl_ring_page *ring;

	if (!monitor)
		return;
	ring = prepare(monitor, true) ? map_ring(monitor, cpu) : NULL;
	if (ring) {
		attach_caller(monitor, REASON(NOT_FOR_TASKS) | REASON(ONE_THREAD));
		start(monitor);
		for (int i = 0; i < STEPS_IN_STORM; i++) {
			spin(below(20000));
			drain_ring(monitor, cpu, ring);
		}
		stop(monitor);
		read_ledgers(monitor);
		start(monitor);
	}
	monitor_close(monitor);
	if (ring)
		unmap(ring, ring_length(monitor));
	monitor_put(monitor);
}

static void do_anything(void)
{
	static const struct choice choices[] = {
		CHOICE(15000, use_any_monitor), CHOICE(4500, use_any_mapping),
		CHOICE(70, close_any_monitor), CHOICE(40, spoil_configuration),
		CHOICE(30, raise_a_storm), CHOICE(20, live_a_little), CHOICE(2, end_life),
	};

	CHOOSE(choices)->act();
}

/* Monitors are now so few that most are the first to need a PMU or a hook, or the last. */
static void sit_out_ebb(unsigned int pause)
{
	struct monitor *monitor;

	self->doing = __func__;
	for (int i = 0; i < NR_SLOTS; i++)
		replace(&slots[i], NULL);
	drop_mappings();
	pause_for(pause);

	monitor = monitor_open();
	if (!monitor)
		return;
	set_up(monitor);
	for (int i = 0; i < STEPS_IN_EBB && monitor->configured; i++)
		use_configured(monitor);
	monitor_close(monitor);
	monitor_put(monitor);
}

void worker_step(void)
{
	unsigned int ebb = board->ebb;

	if (ebb)
		sit_out_ebb(ebb);
	else
		do_anything();
}
