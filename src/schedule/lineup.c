// SPDX-License-Identifier: GPL-2.0-only
#include <linux/list_sort.h>

#include "schedule/context.h"

/*
 * How many groups of a rank are tried in vain. It bounds the time with interrupts
 * off; the rest come to the front of the line in their turn.
 */
#define MOST_MISSES	16

static void add_seats(struct pmuctl_lineup *lineup, const struct pmuctl_bid *bid)
{
	const struct pmuctl_counter *counter;

	pmuctl_for_each_counter_of(counter, bid) {
		if (!pmuctl_counter_runs_freely(counter))
			lineup->seats[lineup->nr_seats++] =
				pmuctl_seat_for(&counter->event->encoding, counter->slot);
	}
}

static bool is_hopeless(const struct pmuctl_lineup *lineup, const struct pmuctl_group *group)
{
	return !(group->reach & ~lineup->hopeless) || group->nr_slots > hweight64(lineup->free) ||
	       (group->exclusive && lineup->nr_bids);
}

/* Beside the seats before first if there is room, and else by moving them. */
static bool fit_seats(struct pmuctl_bank *bank, u32 first)
{
	struct pmuctl_lineup *lineup = &bank->lineup;
	u64 all = pmuctl_pmu_counters(bank->pmu);

	if (pmuctl_assign(&lineup->seats[first], lineup->nr_seats - first, &lineup->free))
		return true;
	if (!pmuctl_assign(lineup->seats, lineup->nr_seats, &all))
		return false;
	lineup->free = all;
	return true;
}

static bool admit(struct pmuctl_bank *bank, struct pmuctl_bid *bid)
{
	const struct pmuctl_group *group = bid->group;
	struct pmuctl_lineup *lineup = &bank->lineup;
	u32 first = lineup->nr_seats;

	if (is_hopeless(lineup, group))
		return false;
	add_seats(lineup, bid);
	if (!fit_seats(bank, first)) {
		lineup->nr_seats = first;
		lineup->hopeless |= group->nr_slots == 1 ? group->reach : 0;
		return false;
	}

	if (group->exclusive)
		lineup->free = 0;
	lineup->bids[lineup->nr_bids++] = bid;
	bid->chosen = true;
	return true;
}

static void admit_running(struct pmuctl_bank *bank, enum pmuctl_rank rank)
{
	struct pmuctl_bid *bid;

	pmuctl_for_each_bid(bid, bank, bank->used) {
		if (bid->group->rank == rank)
			admit(bank, bid);
	}
}

static int is_younger(void *unused, const struct list_head *a, const struct list_head *b)
{
	return list_entry(a, struct pmuctl_context, node)->plan->serial >
	       list_entry(b, struct pmuctl_context, node)->plan->serial;
}

/* By age and not by arrival, so that the same one wins on every CPU and at every switch. */
static void admit_pinned(struct pmuctl_bank *bank, struct list_head *contexts)
{
	struct pmuctl_context *context;
	struct pmuctl_bid *bid;

	list_sort(NULL, contexts, is_younger);
	list_for_each_entry(context, contexts, node) {
		u32 epoch = READ_ONCE(context->epoch);

		list_for_each_entry(bid, &context->pinned, in_line) {
			if (bid->evicted_in == epoch || admit(bank, bid))
				continue;
			bid->evicted_in = epoch;
			WRITE_ONCE(context->evicted_in, epoch);
		}
	}
}

/* NULL at the end of the context's line. Notes if it passes one over. */
static struct pmuctl_bid *first_with_hope(const struct pmuctl_lineup *lineup,
					  struct pmuctl_context *context, bool *waits)
{
	list_for_each_entry_from(context->next_in_line, &context->flexible, in_line) {
		if (!is_hopeless(lineup, context->next_in_line->group))
			return context->next_in_line;
		*waits = true;
		if (!lineup->free)
			break;
	}
	return NULL;
}

/* Merges the contexts' lines. */
static struct pmuctl_bid *take_next(const struct pmuctl_lineup *lineup,
				    struct list_head *contexts, bool *waits)
{
	struct pmuctl_context *context;
	struct pmuctl_bid *next = NULL;

	list_for_each_entry(context, contexts, node) {
		struct pmuctl_bid *bid = first_with_hope(lineup, context, waits);

		if (bid && (!next || bid->ticket < next->ticket))
			next = bid;
	}
	if (next)
		next->context->next_in_line = list_next_entry(next, in_line);
	return next;
}

/* Returns true if one is left waiting. */
static bool admit_flexible(struct pmuctl_bank *bank, struct list_head *contexts)
{
	u32 nr_before = bank->lineup.nr_bids, nr_missed = 0;
	struct pmuctl_bid *bid, *missed[MOST_MISSES];
	struct pmuctl_context *context;
	bool waits = false;

	list_for_each_entry(context, contexts, node)
		context->next_in_line = list_first_entry(&context->flexible, typeof(*bid), in_line);

	while (nr_missed < MOST_MISSES && (bid = take_next(&bank->lineup, contexts, &waits))) {
		if (!admit(bank, bid))
			missed[nr_missed++] = bid;
	}
	/* Better ranks keep these out, and they must not keep out those behind them. */
	if (nr_missed == MOST_MISSES && bank->lineup.nr_bids == nr_before) {
		for (u32 i = 0; i < nr_missed; i++)
			pmuctl_bid_go_to_back(missed[i]);
	}
	return waits || nr_missed;
}

void pmuctl_lineup_choose(struct pmuctl_bank *bank, enum pmuctl_rank from)
{
	struct pmuctl_lineup *lineup = &bank->lineup;

	lineup->free = pmuctl_pmu_counters(bank->pmu);
	lineup->hopeless = 0;
	lineup->nr_bids = 0;
	lineup->nr_seats = 0;
	bank->waiting &= BIT(from) - 1;

	for (enum pmuctl_rank rank = 0; rank < PMUCTL_NR_RANKS; rank++) {
		struct list_head *contexts = &bank->contexts[pmuctl_rank_owner(rank)];

		if (rank < from)
			admit_running(bank, rank);
		else if (pmuctl_rank_is_pinned(rank))
			admit_pinned(bank, contexts);
		else if (admit_flexible(bank, contexts))
			bank->waiting |= BIT(rank);
	}
}

/* Those that run come first, by rank, and the newcomers after them. */
static void put_running_first(struct pmuctl_lineup *lineup, u32 *nr_running)
{
	for (u32 i = 0; i < lineup->nr_bids; i++) {
		struct pmuctl_bid *bid = lineup->bids[i];

		if (bid->running) {
			lineup->bids[i] = lineup->bids[*nr_running];
			lineup->bids[(*nr_running)++] = bid;
		}
	}
}

/* Seats the bids from first on, around those before them. */
static bool seat_from(struct pmuctl_bank *bank, u32 first)
{
	struct pmuctl_lineup *lineup = &bank->lineup;
	u64 free = pmuctl_pmu_counters(bank->pmu);

	lineup->nr_seats = 0;
	for (u32 i = 0; i < lineup->nr_bids; i++) {
		if (i < first)
			free &= ~lineup->bids[i]->slots;
		else
			add_seats(lineup, lineup->bids[i]);
	}
	return pmuctl_assign(lineup->seats, lineup->nr_seats, &free);
}

/* Returns the number of the bid's seats, and whether it runs on them now. */
static u32 compare_seats(const struct pmuctl_bid *bid, const struct pmuctl_seat *seats, bool *same)
{
	const struct pmuctl_counter *counter;
	u32 nr = 0;

	*same = bid->running;
	pmuctl_for_each_counter_of(counter, bid) {
		if (!pmuctl_counter_runs_freely(counter))
			*same &= counter->slot == seats[nr++].slot;
	}
	return nr;
}

static void keep_changed(struct pmuctl_lineup *lineup, u32 first)
{
	struct pmuctl_seat *seats = lineup->seats;
	u32 nr_bids = lineup->nr_bids;

	lineup->nr_bids = 0;
	lineup->nr_seats = 0;
	for (u32 i = first; i < nr_bids; i++) {
		bool same;
		u32 nr = compare_seats(lineup->bids[i], seats, &same);

		if (!same) {
			lineup->bids[lineup->nr_bids++] = lineup->bids[i];
			memmove(&lineup->seats[lineup->nr_seats], seats, nr * sizeof(*seats));
			lineup->nr_seats += nr;
		}
		seats += nr;
	}
}

/* A bid that runs is moved only if nothing else makes room, and the least ones first. */
void pmuctl_lineup_place(struct pmuctl_bank *bank)
{
	struct pmuctl_lineup *lineup = &bank->lineup;
	u32 nr_fixed = 0;

	put_running_first(lineup, &nr_fixed);
	/* They were chosen because they fit, so it succeeds once none is fixed. */
	while (!seat_from(bank, nr_fixed) && nr_fixed)
		nr_fixed--;
	keep_changed(lineup, nr_fixed);
}
