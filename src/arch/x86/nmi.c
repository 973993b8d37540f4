// SPDX-License-Identifier: GPL-2.0-only
/*
 * Decides which NMIs are ours. An NMI does not say where it is from, and one
 * can come late: after its counter has been stopped, or served by another NMI.
 * Unclaimed, it would be reported as unknown, or panic the machine; but to
 * claim every NMI for a while would rob other owners of theirs. So each CPU
 * keeps count: an overflow is owed one NMI, for a bounded time. Intel's masked
 * LVTPC is better evidence, while we hold the PMU and no hypervisor is between.
 */
#include <linux/delay.h>
#include <linux/jiffies.h>
#include <linux/mutex.h>
#include <linux/workqueue.h>
#include <trace/events/nmi.h>

#include <asm/local.h>
#include <asm/nmi.h>

#include "arch/x86/counters.h"
#include "arch/x86/nmi.h"
#include "task/hooks.h"

#define HANDLER_NAME	"pmuctl"
#define LATEST_NMI	msecs_to_jiffies(100)
#define AWAIT_US	100
/* NMIs that come together merge, and those that are owed would pile up. */
#define MOST_OWED	4

enum account {
	NOT_OURS,
	FOR_AN_OVERFLOW,
	WAS_OWED,
};

struct debts {
	local_t owed;
	unsigned long until;
	enum account latest;		/* how the NMI in progress was explained */
};

static DEFINE_PER_CPU(struct debts, debts);

static bool is_owed(const struct debts *its)
{
	return local_read(&its->owed) > 0 && time_before_eq(jiffies, READ_ONCE(its->until));
}

void pmuctl_nmi_expect(unsigned int nr)
{
	struct debts *here = this_cpu_ptr(&debts);

	if (!nr)
		return;
	if (!is_owed(here))
		local_set(&here->owed, 0);
	WRITE_ONCE(here->until, jiffies + LATEST_NMI);
	if (local_read(&here->owed) < MOST_OWED)
		local_add(nr, &here->owed);
}

void pmuctl_nmi_await(void)
{
	for (int i = 0; i < AWAIT_US && is_owed(this_cpu_ptr(&debts)); i++)
		udelay(1);
}

static int handle_nmi(unsigned int type, struct pt_regs *regs)
{
	struct debts *here = this_cpu_ptr(&debts);
	struct x86_finding found = pmuctl_x86_interrupt(regs);

	if (found.nr_overflows) {
		here->latest = FOR_AN_OVERFLOW;
		if (unlikely(found.nr_overflows > 1))
			pmuctl_nmi_expect(found.nr_overflows - 1);
		/* Above 1, the kernel excuses an NMI that follows at once. */
		return found.nr_rounds;
	}
	if (is_owed(here) && (found.was_masked || !found.mask_tells)) {
		here->latest = WAS_OWED;
		local_dec(&here->owed);
	} else {
		here->latest = NOT_OURS;
		if (!found.was_masked)
			return NMI_DONE;
	}
	pmuctl_report_stray();
	return NMI_HANDLED;
}

/* Ours is the first handler. If a later one claims the NMI too, ours may be yet to come. */
static void on_handler_done(void *unused, void *handler, s64 duration, int handled)
{
	struct debts *here = this_cpu_ptr(&debts);

	if (!handled)
		return;
	if (likely(handler == handle_nmi)) {
		pmuctl_report_interrupt(duration);
		return;
	}
	if (here->latest == FOR_AN_OVERFLOW)
		pmuctl_nmi_expect(1);
	else if (here->latest == WAS_OWED)
		local_inc(&here->owed);
	here->latest = NOT_OURS;
}

static DEFINE_MUTEX(handler_lock);
static struct tracepoint *handler_done;
static bool is_in_place;
static unsigned int nr_users;

static int place_handler(void)
{
	int err;

	if (!handler_done)
		return -ENOENT;
	err = tracepoint_probe_register(handler_done, on_handler_done, NULL);
	if (err)
		return err;
	/* Before perf's, which acknowledges every overflow. */
	err = register_nmi_handler(NMI_LOCAL, handle_nmi, NMI_FLAG_FIRST, HANDLER_NAME);
	if (err)
		tracepoint_probe_unregister(handler_done, on_handler_done, NULL);
	else
		is_in_place = true;
	return err;
}

static void remove_unused_handler(struct work_struct *unused)
{
	unsigned int cpu;

	guard(mutex)(&handler_lock);
	if (nr_users || !is_in_place)
		return;
	for_each_possible_cpu(cpu) {
		while (is_owed(per_cpu_ptr(&debts, cpu)))
			schedule_timeout_uninterruptible(1);
	}
	tracepoint_probe_unregister(handler_done, on_handler_done, NULL);
	unregister_nmi_handler(NMI_LOCAL, HANDLER_NAME);
	is_in_place = false;
}

/* So that a close waits neither for late NMIs nor for a grace period. */
static DECLARE_DELAYED_WORK(removal, remove_unused_handler);

int pmuctl_nmi_get(void)
{
	int err;

	guard(mutex)(&handler_lock);
	err = is_in_place ? 0 : place_handler();
	if (!err)
		nr_users++;
	return err;
}

void pmuctl_nmi_put(void)
{
	guard(mutex)(&handler_lock);
	if (!--nr_users)
		mod_delayed_work(system_long_wq, &removal, LATEST_NMI);
}

void pmuctl_nmi_init(void)
{
	check_trace_callback_type_nmi_handler(on_handler_done);
	handler_done = pmuctl_hooks_find_tracepoint("nmi_handler");
}

void pmuctl_nmi_exit(void)
{
	cancel_delayed_work_sync(&removal);
	remove_unused_handler(NULL);
}
