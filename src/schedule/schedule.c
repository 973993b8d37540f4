// SPDX-License-Identifier: GPL-2.0-only
/*
 * Changes to a bank are gathered until the section ends, so that a switch
 * reschedules it once, after all who leave have left. The driver then hears only
 * of the difference between what runs and what is to run.
 *
 * A flexible bid's turn is the time that it runs while another waits. So it lasts
 * across switches, and a task that runs in short bursts sees all its groups in turn.
 */
#include "schedule/context.h"
#include "schedule/schedule.h"

/*
 * A rotation earns a rest, as registers can be very slow under a hypervisor. One
 * that seems to take longer than this was held up by something else.
 */
#define REST_FACTOR	7
#define MOST_COST	(4 * NSEC_PER_MSEC)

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
		pmuctl_counter_seat(counter, bid->bank, (*seat)->slot);
		slots |= pmuctl_seat_slots((*seat)++);
	}
	bid->has_moved = true;
	return slots;
}

static void apply_lineup(struct pmuctl_bank *bank, u64 now)
{
	const struct pmuctl_lineup *lineup = &bank->lineup;
	const struct pmuctl_seat *seat = lineup->seats;
	u64 outgoing = find_outgoing(bank), incoming = 0;
	struct pmuctl_bid *bid;

	pmuctl_bank_stop(bank, outgoing);
	pmuctl_for_each_bid(bid, bank, outgoing) {
		bid->context->slots &= ~bid->slots;
		pmuctl_bid_stop(bid, now);
	}

	for (u32 i = 0; i < lineup->nr_bids; i++) {
		bid = lineup->bids[i];
		/* The time that it took to find its counters is no wait. */
		pmuctl_bid_start(bid, take_seats(bid, &seat), bid->context->entered_at ?: now);
		bid->context->slots |= bid->slots;
		incoming |= bid->slots;
	}
	pmuctl_bank_start(bank, incoming);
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

static bool is_contested(const struct pmuctl_bank *bank, const struct pmuctl_bid *bid)
{
	return bank->waiting & BIT(bid->group->rank);
}

/* While a group waits, no bid starts or stops but in a section that reschedules. */
static void charge_turns(struct pmuctl_bank *bank)
{
	u64 elapsed = pmuctl_bank_clock(bank) - bank->settled_at;
	struct pmuctl_bid *bid;

	pmuctl_for_each_bid(bid, bank, bank->used)
		bid->turn_used += is_contested(bank, bid) ? elapsed : 0;
}

/* How much of it is left. */
static u64 earn_rest(struct pmuctl_bank *bank, u64 now)
{
	if (bank->rotated_at)
		bank->rested_at = now + REST_FACTOR * min_t(u64, now - bank->rotated_at, MOST_COST);
	return max(bank->rested_at, now) - now;
}

static void set_timer(struct pmuctl_bank *bank)
{
	struct pmuctl_bid *bid;
	u64 length, used = 0;

	if (!bank->waiting) {
		hrtimer_try_to_cancel(&bank->rotation);
		return;
	}
	length = turn_length(bank);
	pmuctl_for_each_bid(bid, bank, bank->used)
		used = max(used, is_contested(bank, bid) ? bid->turn_used : 0);
	/* Our own work is charged to nobody, so it cannot bring on the next expiry. */
	bank->settled_at = pmuctl_bank_clock(bank);
	length = max(length - min(used, length), earn_rest(bank, bank->settled_at));
	hrtimer_start(&bank->rotation, length, PMUCTL_TIMER_MODE);
}

static void reschedule(struct pmuctl_bank *bank, enum pmuctl_rank from)
{
	struct pmuctl_context *context;

	pmuctl_pmu_count(bank->pmu, reschedules);
	pmuctl_lineup_choose(bank, from);
	pmuctl_lineup_place(bank);
	apply_lineup(bank, pmuctl_bank_clock(bank));
	pmuctl_for_each_context(context, bank)
		context->entered_at = 0;
	set_timer(bank);
	bank->rotated_at = 0;
}

void pmuctl_schedule_request(struct pmuctl_bank *bank, enum pmuctl_rank rank)
{
	if (rank >= bank->unsettled_from || !bank->held)
		return;
	if (bank->unsettled_from == PMUCTL_NR_RANKS) {
		if (bank->waiting)
			charge_turns(bank);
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
static struct pmuctl_bid *first_that_has_used(struct pmuctl_bank *bank, u64 time)
{
	struct pmuctl_bid *bid, *first = NULL;

	pmuctl_for_each_bid(bid, bank, bank->used) {
		if (is_contested(bank, bid) && bid->turn_used >= time &&
		    (!first || bid->ticket < first->ticket))
			first = bid;
	}
	return first;
}

void pmuctl_schedule_rotate(struct pmuctl_bank *bank)
{
	/* Turns that are half over end too. They fall into step, and share one interrupt. */
	u64 enough = turn_length(bank) / 2;
	struct pmuctl_bid *bid;

	if (!bank->waiting)
		return;
	pmuctl_pmu_count(bank->pmu, rotations);
	bank->rotated_at = pmuctl_bank_clock(bank);
	pmuctl_schedule_request(bank, __ffs(bank->waiting));
	while ((bid = first_that_has_used(bank, enough)))
		pmuctl_bid_go_to_back(bid);
}
