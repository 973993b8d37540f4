// SPDX-License-Identifier: GPL-2.0-only
/*
 * Changes to a bank are gathered until the section ends, so that a switch
 * reschedules it once, after all who leave have left. The driver then hears only
 * of the difference between what runs and what is to run.
 *
 * A flexible bid's turn is measured in its own running time. So it lasts across
 * switches, and a task that runs in short bursts sees all its groups in turn.
 */
#include "schedule/context.h"
#include "schedule/schedule.h"

/* Of the bids that lose their counters, or move to others. */
static u64 find_outgoing(struct pmuctl_bank *bank)
{
	const struct pmuctl_lineup *lineup = &bank->lineup;
	struct pmuctl_bid *bid;
	u64 slots = 0;

	pmuctl_for_each_bid(bid, bank, bank->used) {
		slots |= bid->chosen ? 0 : bid->slots;
		bid->chosen = false;
	}
	for (u32 i = 0; i < lineup->nr_bids; i++) {
		slots |= lineup->bids[i]->slots;
		lineup->bids[i]->chosen = false;
	}
	return slots;
}

static u64 take_seats(struct pmuctl_bid *bid, const struct pmuctl_seat **seat)
{
	struct pmuctl_counter *counter;
	u64 slots = 0;

	pmuctl_for_each_counter_of(counter, bid) {
		if (pmuctl_counter_runs_freely(counter))
			continue;
		counter->slot = (*seat)->slot;
		slots |= pmuctl_seat_slots((*seat)++);
	}
	return slots;
}

static void apply_lineup(struct pmuctl_bank *bank, u64 now)
{
	const struct pmuctl_lineup *lineup = &bank->lineup;
	const struct pmuctl_seat *seat = lineup->seats;
	u64 outgoing = find_outgoing(bank), incoming = 0;
	struct pmuctl_bid *bid;

	pmuctl_bank_disable(bank, outgoing);
	pmuctl_for_each_bid(bid, bank, outgoing)
		pmuctl_bid_stop(bid, now);

	for (u32 i = 0; i < lineup->nr_bids; i++) {
		bid = lineup->bids[i];
		/* The time that it took to find its counters is no wait. */
		pmuctl_bid_start(bid, take_seats(bid, &seat), bid->context->entered_at ?: now);
		incoming |= bid->slots;
	}
	pmuctl_bank_enable(bank, incoming);
}

static u64 turn_length(struct pmuctl_bank *bank)
{
	struct pmuctl_context *context;
	u64 length = U64_MAX;

	pmuctl_for_each_context(context, bank) {
		if (!list_empty(&context->flexible))
			length = min(length, context->plan->turn_ns);
	}
	return length;
}

static u64 time_running(const struct pmuctl_bid *bid, u64 now)
{
	return bid->time_running + now - bid->updated_at;
}

/* A bid that nobody waits for takes no turns. */
static u64 turn_used(const struct pmuctl_bank *bank, const struct pmuctl_bid *bid, u64 now)
{
	return bank->waiting & BIT(bid->group->rank) ? time_running(bid, now) - bid->turn_began : 0;
}

static void set_timer(struct pmuctl_bank *bank, u64 now)
{
	struct pmuctl_bid *bid;
	u64 length, used = 0;

	if (!bank->waiting) {
		hrtimer_try_to_cancel(&bank->rotation);
		return;
	}
	length = turn_length(bank);
	pmuctl_for_each_bid(bid, bank, bank->used)
		used = max(used, turn_used(bank, bid, now));
	hrtimer_start(&bank->rotation, length - min(used, length), PMUCTL_TIMER_MODE);
}

static void reschedule(struct pmuctl_bank *bank, enum pmuctl_rank from)
{
	struct pmuctl_context *context;
	u64 now;

	pmuctl_pmu_count(bank->pmu, reschedules);
	pmuctl_lineup_choose(bank, from);
	pmuctl_lineup_place(bank);
	now = pmuctl_bank_clock(bank);
	apply_lineup(bank, now);
	pmuctl_for_each_context(context, bank)
		context->entered_at = 0;
	set_timer(bank, now);
}

void pmuctl_schedule_request(struct pmuctl_bank *bank, enum pmuctl_rank rank)
{
	if (rank >= bank->unsettled_from || !bank->held)
		return;
	if (bank->unsettled_from == PMUCTL_NR_RANKS) {
		bank->next_unsettled = __this_cpu_read(pmuctl_section.unsettled);
		__this_cpu_write(pmuctl_section.unsettled, bank);
	}
	bank->unsettled_from = rank;
}

void pmuctl_schedule_settle(void)
{
	struct pmuctl_bank *bank = __this_cpu_xchg(pmuctl_section.unsettled, NULL);

	for (; bank; bank = bank->next_unsettled) {
		reschedule(bank, bank->unsettled_from);
		bank->unsettled_from = PMUCTL_NR_RANKS;
	}
}

/* The one with the lowest ticket, so that they keep their order. */
static struct pmuctl_bid *first_that_has_used(struct pmuctl_bank *bank, u64 time, u64 now)
{
	struct pmuctl_bid *bid, *first = NULL;

	pmuctl_for_each_bid(bid, bank, bank->used) {
		if (turn_used(bank, bid, now) >= time && (!first || bid->ticket < first->ticket))
			first = bid;
	}
	return first;
}

void pmuctl_schedule_rotate(struct pmuctl_bank *bank)
{
	/* Turns that are half over end too. They fall into step, and share one interrupt. */
	u64 enough = turn_length(bank) / 2, now = pmuctl_bank_clock(bank);
	struct pmuctl_bid *bid;

	if (!bank->waiting)
		return;
	pmuctl_pmu_count(bank->pmu, rotations);
	while ((bid = first_that_has_used(bank, enough, now))) {
		bid->turn_began = time_running(bid, now);
		bid->ticket = ++bank->last_ticket;
		list_move_tail(&bid->in_line, &bid->context->flexible);
	}
	pmuctl_schedule_request(bank, __ffs(bank->waiting));
}
