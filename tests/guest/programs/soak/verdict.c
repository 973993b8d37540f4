// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "starve.h"
#include "verdict.h"

/* In operations. */
#define CYCLE		50000
#define DIRECT_SPELL	20000
#define MARGIN		10000

bool allow(long result, const int *errnos)
{
	if (result >= 0 || result == CLOSED || (result == -ENOMEM && was_starved()))
		return result >= 0;
	while (*errnos && *errnos != -result)
		errnos++;
	check(*errnos, "a call failed with %s", strerrorname_np((int)-result));
	return false;
}

bool allow_refusal(int result, const struct pmuctl_refusal *refusal, uint64_t reasons)
{
	uint32_t reason = refusal->reason;

	if (result == CLOSED)
		return false;
	check(reason < nr_reasons && documented_errnos[reason] == -result,
	      "the result %d came with the reason %u", result, reason);
	check_words(refusal, sizeof(*refusal));
	if (was_starved())
		reasons |= REASON(NO_MEMORY) | REASON(CLAIM_FAILED) | REASON(NO_HOOK);
	check(!reason || reasons >> reason & 1,
	      "a valid request was refused for the reason %u, with index %d and detail %llu",
	      reason, refusal->index, refusal->detail);
	return !reason;
}

/* Not a chain's marker, nor a small number beside an index or a row of -1. */
bool is_kernel_address(uint64_t word)
{
	return word >> 48 == 0xffff && word < PERF_CONTEXT_MAX && word >> 16 != 0xffffffff0000;
}

/* Of a stack variable that was never set, and of slab memory that is new or freed. */
static bool is_poison(uint32_t half)
{
	return half == 0xfefefefe || half == 0x5a5a5a5a || half == 0x6b6b6b6b;
}

/* The lower half of a count or a time can be anything. */
void check_words(const void *words, size_t size)
{
	const uint64_t *word = words;

	for (size_t i = 0; i < size / sizeof(*word); i++) {
		check(!is_poison(word[i] >> 32), "word %zu is the poison %#lx", i, word[i]);
		check(is_root() || !is_kernel_address(word[i]),
		      "word %zu is the kernel address %#lx", i, word[i]);
	}
}

void check_name(const char *name, size_t size)
{
	size_t length = strnlen(name, size);

	check(length < size, "a name has no end");
	for (size_t i = length; i < size; i++)
		check(!name[i], "the byte %#x follows the name '%s'", name[i], name);
}

static bool is_pinned(const struct draft *draft, uint32_t index)
{
	while (draft->events[index].flags & PMUCTL_EVENT_GROUPED)
		index--;
	return draft->events[index].flags & PMUCTL_EVENT_PINNED;
}

bool may_ask_for_direct_reads(void)
{
	return tally_total() % CYCLE < DIRECT_SPELL;
}

/* See docs/direct-reads.md. The margin is for a call that ends long after it was allowed. */
static bool may_have_met_a_grant(const struct monitor *monitor)
{
	return monitor->opened_at % CYCLE < DIRECT_SPELL + MARGIN ||
	       monitor->opened_at / CYCLE != tally_total() / CYCLE;
}

static bool may_leap(const struct monitor *monitor, const struct pmuctl_event *event)
{
	return event->type != PMUCTL_TYPE_SOFTWARE && !event->pmu &&
	       (COUNTERS_MAY_LEAP || may_have_met_a_grant(monitor));
}

static bool state_is_true(const struct monitor *monitor, uint32_t index,
			  const struct pmuctl_value *value)
{
	const struct pmuctl_event *event = &monitor->draft.events[index];

	switch (value->state) {
	case PMUCTL_STATE_EXACT:
		return value->time_running == value->time_enabled;
	case PMUCTL_STATE_SCALED:
		saw(SAW_SCALED);
		return value->time_running < value->time_enabled;
	case PMUCTL_STATE_INCOMPLETE:
		return true;
	case PMUCTL_STATE_NEVER_SCHEDULED:
		return !value->time_running;
	case PMUCTL_STATE_SPOILED:
		/* A PMU with no interrupt is polled, and a busy host can make that late. */
		return may_leap(monitor, event) || event->pmu;
	case PMUCTL_STATE_UNSUPPORTED:
		return !value->count && (event->flags & PMUCTL_EVENT_OPTIONAL || event->pmu);
	case PMUCTL_STATE_EVICTED:
		saw(SAW_EVICTED);
		return is_pinned(&monitor->draft, index);
	default:
		return false;
	}
}

static bool is_disowned(const struct pmuctl_value *value)
{
	return value->state == PMUCTL_STATE_SPOILED || value->state == PMUCTL_STATE_EVICTED;
}

void check_value(const struct monitor *monitor, uint32_t index, const struct pmuctl_value *value)
{
	const struct draft *draft = &monitor->draft;

	check(value->time_running <= value->time_enabled && state_is_true(monitor, index, value),
	      "event %u:%#llx, flags %#x, row %d: state %u, %llu (%llu) in %llu of %llu ns",
	      draft->events[index].type, draft->events[index].config, draft->events[index].flags,
	      value->row, value->state, value->count, value->estimate, value->time_running,
	      value->time_enabled);
	if (is_disowned(value))
		return;
	check_words(value, sizeof(*value));
	if (value->count)
		saw(draft->signs[index]);
}

void check_growth(const struct monitor *monitor, uint32_t index, const struct pmuctl_value *old,
		  const struct pmuctl_value *new)
{
	const struct pmuctl_event *event = &monitor->draft.events[index];

	check(new->time_enabled >= old->time_enabled && new->time_running >= old->time_running,
	      "the times of event %u:%#llx went back from %llu of %llu to %llu of %llu",
	      event->type, event->config, old->time_running, old->time_enabled, new->time_running,
	      new->time_enabled);
	check(new->count >= old->count || (may_leap(monitor, event) && is_disowned(old)),
	      "the count of event %u:%#llx went back from %llu to %llu, in state %u", event->type,
	      event->config, old->count, new->count, new->state);
}

void check_ledger(const struct pmuctl_ledger *ledger)
{
	check(ledger->count ==
	      ledger->written + ledger->lost + ledger->throttled + ledger->filtered + ledger->open,
	      "a ledger has %llu, but %llu + %llu + %llu + %llu + %llu", ledger->count,
	      ledger->written, ledger->lost, ledger->throttled, ledger->filtered, ledger->open);
	check_words(ledger, sizeof(*ledger));
	if (ledger->time_throttled)
		saw(SAW_THROTTLE);
}
