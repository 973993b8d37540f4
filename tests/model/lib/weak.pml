// SPDX-License-Identifier: GPL-2.0-only
/*
 * Weakly ordered memory. A model runs each CPU's code in turn, and every load
 * guesses its value. If the guesses make a forbidden outcome, forbid() looks for
 * an order of the accesses in which they all come true.
 *
 * A CPU's accesses take effect in any order, except as its barriers say and as
 * coherence does for one place. It sees its own stores early, and the others see
 * them all at once, as on arm64 and x86. Dependencies order nothing, since a
 * compiler may break them.
 */
#include "mutant.pml"

#define MOST_ACCESSES	30
#define MOST_PLACES	8
#define BIT(n)		(1 << (n))

/* What a fence orders. */
#define LOAD_LOAD	1
#define LOAD_STORE	2
#define STORE_STORE	4
#define STORE_LOAD	8
#define EVERYTHING	15

/* Orders of loads and stores. */
#define RELAXED		false
#define ORDERED		true

/* The barriers of the code. To weaken a full one leaves acquire and release. */
#define ACQUIRE(name)	KEPT(name)
#define RELEASE(name)	KEPT(name)
#define RMB(name)	(KEPT(name) * LOAD_LOAD)
#define WMB(name)	(KEPT(name) * STORE_STORE)
#define MB(name)	(KEPT(name) * (EVERYTHING - (weakened == name) * STORE_LOAD))

typedef Access {
	bool is_store;
	byte place;
	byte value;
	int awaits;		/* a set of accesses, as are all the ints here */
	byte own_store;		/* the CPU's last one to this place, plus 1 */
};

Access accesses[MOST_ACCESSES];
byte nr_accesses;
byte memory[MOST_PLACES];
int done;

/* Of the CPU at hand. */
int loads, stores;
int before_loads, before_stores;

hidden byte earlier;

inline next_cpu()
{
	d_step {
		loads = 0;
		stores = 0;
		before_loads = 0;
		before_stores = 0
	}
}

inline fence(orders)
{
	d_step {
		before_loads = before_loads | ((orders) & LOAD_LOAD -> loads : 0) |
			       ((orders) & STORE_LOAD -> stores : 0);
		before_stores = before_stores | ((orders) & LOAD_STORE -> loads : 0) |
				((orders) & STORE_STORE -> stores : 0)
	}
}

#define NEW		accesses[nr_accesses]
#define SHARES_PLACE(n)	((loads | stores) & BIT(n) && accesses[n].place == NEW.place)

inline keep_coherent()
{
	for (earlier : 0 .. nr_accesses - 1) {
		if
		:: SHARES_PLACE(earlier) && accesses[earlier].is_store && !NEW.is_store ->
			NEW.own_store = earlier + 1;
			NEW.awaits = 0
		:: SHARES_PLACE(earlier) && (!accesses[earlier].is_store || NEW.is_store) ->
			NEW.awaits = NEW.awaits | BIT(earlier)
		:: else
		fi
	}
}

/* The result is from 0 to most. */
inline load(result, from, most, acquires)
{
	result = 0;
	do
	:: result < most -> result++
	:: break
	od;
	skip;
	d_step {
		NEW.place = from;
		NEW.value = result;
		keep_coherent();
		NEW.awaits = NEW.awaits | before_loads;
		loads = loads | BIT(nr_accesses);
		before_loads = before_loads | (acquires) << nr_accesses;
		before_stores = before_stores | (acquires) << nr_accesses;
		nr_accesses++
	}
}

inline store(to, stored, releases)
{
	d_step {
		NEW.is_store = true;
		NEW.place = to;
		NEW.value = stored;
		keep_coherent();
		NEW.awaits = NEW.awaits | before_stores | (releases) * (loads | stores);
		stores = stores | BIT(nr_accesses);
		nr_accesses++
	}
}

#define IS_DUE(n)	(n < nr_accesses && !(done & BIT(n)) && !(accesses[n].awaits & ~done))
#define FORWARDS(n)	(accesses[n].own_store && !(done & BIT(accesses[n].own_store - 1)))
#define VISIBLE(n)	(FORWARDS(n) -> accesses[accesses[n].own_store - 1].value : \
					memory[accesses[n].place])
#define PERFORM(n) \
	:: d_step { \
		IS_DUE(n) && (accesses[n].is_store || VISIBLE(n) == accesses[n].value) -> \
		memory[accesses[n].place] = (accesses[n].is_store -> accesses[n].value : \
					     memory[accesses[n].place]); \
		done = done | BIT(n) \
	}
#define PERFORM_SIX(n) \
	PERFORM(n) PERFORM((n + 1)) PERFORM((n + 2)) PERFORM((n + 3)) PERFORM((n + 4)) \
	PERFORM((n + 5))

inline forbid(outcome)
{
	bool forbidden = (outcome);

	forbidden;
	do
	PERFORM_SIX(0) PERFORM_SIX(6) PERFORM_SIX(12) PERFORM_SIX(18) PERFORM_SIX(24)
	:: done == BIT(nr_accesses) - 1 -> assert(!forbidden)
	od
}
