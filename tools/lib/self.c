// SPDX-License-Identifier: MIT
/* Reads through the page that <pmuctl.h> describes, or else by the ioctl. */
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>

#include <libpmuctl/self.h>

#include "direct.h"
#include "internal.h"
#include "value.h"

#define VALUES_ON_STACK 32

/* A fork leaves it all zero in the child, which has neither the page nor the right. */
struct pmuctl_self {
	const struct pmuctl_direct_page *page;
	size_t length;
	const void *thread;
	uint64_t times_running[];	/* as last read */
};

static size_t self_size(const struct pmuctl_monitor *monitor)
{
	return sizeof(struct pmuctl_self) + monitor->nr_events * sizeof(uint64_t);
}

static bool map_page(struct pmuctl_monitor *monitor, const struct pmuctl_direct_request *granted)
{
	struct pmuctl_self *self = mmap(NULL, self_size(monitor), PROT_READ | PROT_WRITE,
					MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	void *page = MAP_FAILED;

	if (self == MAP_FAILED)
		return false;
	if (!madvise(self, self_size(monitor), MADV_WIPEONFORK))
		page = mmap(NULL, granted->length, PROT_READ, MAP_SHARED, monitor->fd,
			    (off_t)granted->offset);
	if (page == MAP_FAILED) {
		munmap(self, self_size(monitor));
		return false;
	}
	*self = (struct pmuctl_self){ page, granted->length, this_thread() };
	__atomic_store_n(&monitor->self, self, __ATOMIC_RELEASE);
	return true;
}

void pmuctl_self_unmap(struct pmuctl_monitor *monitor)
{
	if (!monitor->self)
		return;
	if (monitor->self->page)
		munmap((void *)monitor->self->page, monitor->self->length);
	munmap(monitor->self, self_size(monitor));
}

int pmuctl_attach_self(struct pmuctl_monitor *monitor, struct pmuctl_refusal *refusal)
{
	struct pmuctl_direct_request request = {
		sizeof(request), .refusal = { PMUCTL_REASON_NOT_DIRECT, PMUCTL_NO_INDEX }
	};
	int err = HAS_DIRECT_READS ? pmuctl_call(monitor, PMUCTL_IOC_DIRECT, &request) : -ENOTTY;
	const pid_t caller = 0;

	if (!err && !map_page(monitor, &request))
		request.refusal.reason = PMUCTL_REASON_NO_MEMORY;
	if (err && request.refusal.reason != PMUCTL_REASON_ONE_THREAD) {
		err = pmuctl_attach_tasks(monitor, &caller, 1, 0, refusal);
		if (err)
			return err;
	}
	if (refusal)
		*refusal = request.refusal;
	monitor->follows_self |= !err;
	return err;
}

/* NULL unless the caller is the thread that may use it. */
static struct pmuctl_self *own_self(const struct pmuctl_monitor *monitor)
{
	struct pmuctl_self *self = __atomic_load_n(&monitor->self, __ATOMIC_ACQUIRE);

	return self && self->thread == this_thread() ? self : NULL;
}

/* The page changes only while this thread is interrupted, as if by a signal's handler. */
static uint32_t sequence_of(const struct pmuctl_direct_page *page)
{
	uint32_t sequence;

	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	sequence = __atomic_load_n(&page->sequence, __ATOMIC_RELAXED);
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	return sequence;
}

static const struct pmuctl_direct_value *first_value(const struct pmuctl_direct_page *page)
{
	return (const void *)((const char *)page + page->values_offset);
}

static const struct pmuctl_direct_value *next_value(const struct pmuctl_direct_value *value,
						    size_t size)
{
	return (const void *)((const char *)value + size);
}

/*
 * Fails if the page has changed: the counter may then be one that not every
 * CPU has, and to read it could fault.
 */
static inline bool read_count(const struct pmuctl_direct_page *page, uint32_t sequence,
			      const struct pmuctl_direct_value *value, uint64_t *count)
{
	uint32_t counter = __atomic_load_n(&value->counter, __ATOMIC_RELAXED);
	uint64_t growth = 0;

	if (sequence_of(page) != sequence)
		return false;
	if (counter != PMUCTL_DIRECT_NONE)
		growth = (read_counter(counter) - value->raw) & value->mask;
	*count = value->count + growth;
	return true;
}

/* Returns a bit for each state among them, or 0 if the page is of no use just now. */
static uint32_t read_counts_directly(const struct pmuctl_direct_page *page, uint64_t *counts,
				     const uint64_t *end)
{
	size_t size = page->value_size;
	uint32_t sequence, states;

	do {
		const struct pmuctl_direct_value *value = first_value(page);
		uint64_t *count = counts;

		sequence = sequence_of(page);
		if (!(page->flags & PMUCTL_DIRECT_USABLE))
			return 0;
		states = page->states;
		while (read_count(page, sequence, value, count) && ++count != end)
			value = next_value(value, size);
	} while (sequence_of(page) != sequence);
	return states;
}

static __attribute__((noinline)) int find_worst(uint32_t states)
{
	enum pmuctl_state worst = PMUCTL_STATE_EXACT;

	for (; states; states &= states - 1)
		worst = pmuctl_state_worst(worst, __builtin_ctz(states));
	return (int)worst;
}

static __attribute__((noinline)) int read_counts_by_ioctl(struct pmuctl_monitor *monitor,
							  uint64_t *counts)
{
	struct pmuctl_value few[VALUES_ON_STACK], *values = few;
	enum pmuctl_state worst = PMUCTL_STATE_EXACT;
	uint32_t nr = monitor->nr_events;
	int result;

	if (nr > VALUES_ON_STACK)
		values = malloc(nr * sizeof(*values));
	if (!values)
		return -ENOMEM;
	result = pmuctl_read_values(monitor, PMUCTL_ROWS_TOTAL, values, nr, sizeof(*values));
	for (uint32_t i = 0; result > 0 && i < nr; i++) {
		counts[i] = values[i].count;
		worst = pmuctl_state_worst(worst, values[i].state);
	}
	if (values != few)
		free(values);
	return result < 0 ? result : (int)worst;
}

int pmuctl_read_counts(struct pmuctl_monitor *monitor, uint64_t *counts, uint32_t nr)
{
	const struct pmuctl_self *self = own_self(monitor);
	uint32_t states = 0;

	if (nr < monitor->nr_events)
		return -ENOSPC;
	if (self)
		states = read_counts_directly(self->page, counts, counts + monitor->nr_events);
	if (states == 1U << PMUCTL_STATE_EXACT)
		return PMUCTL_STATE_EXACT;
	return states ? find_worst(states) : read_counts_by_ioctl(monitor, counts);
}

static struct pmuctl_value complete(const struct pmuctl_direct_value *direct, uint64_t count,
				    uint64_t elapsed, uint64_t least_running)
{
	bool runs = direct->counter != PMUCTL_DIRECT_NONE;
	uint64_t waited = direct->time_enabled - direct->time_running + (runs ? 0 : elapsed);
	struct pmuctl_value value = { count, .state = direct->state, .row = PMUCTL_ROW_TOTAL };

	if (value.state == PMUCTL_STATE_UNSUPPORTED)
		return value;
	/* The module's clock and ours may drift apart. */
	value.time_running = MAX(direct->time_running + (runs ? elapsed : 0), least_running);
	value.time_enabled = value.time_running + waited;
	value.estimate = pmuctl_value_scale(count, value.time_enabled, value.time_running);
	return value;
}

/* Fails if the page is of no use just now. */
static bool read_values_directly(const struct pmuctl_self *self, struct pmuctl_value *values,
				 uint32_t nr, uint32_t size)
{
	const struct pmuctl_direct_page *page = self->page;
	uint32_t sequence;

	do {
		const struct pmuctl_direct_value *direct = first_value(page);
		uint64_t elapsed = 0, count;

		sequence = sequence_of(page);
		if (!(page->flags & PMUCTL_DIRECT_USABLE))
			return false;
		if (page->flags & PMUCTL_DIRECT_ACTIVE)
			elapsed = pmuctl_growth(pmuctl_clock(), page->time);
		for (uint32_t i = 0; i < nr && read_count(page, sequence, direct, &count); i++) {
			struct pmuctl_value value = complete(direct, count, elapsed,
							     self->times_running[i]);

			pmuctl_value_put(values, i, size, &value);
			direct = next_value(direct, page->value_size);
		}
	} while (sequence_of(page) != sequence);
	return true;
}

int pmuctl_read_self(struct pmuctl_monitor *monitor, struct pmuctl_value *values, uint32_t nr,
		     uint32_t size)
{
	struct pmuctl_self *self = own_self(monitor);

	/* The module says what is wrong with the arguments. */
	if (!self || nr < monitor->nr_events || size < LEAST_VALUE_SIZE ||
	    !read_values_directly(self, values, monitor->nr_events, size))
		return pmuctl_read_values(monitor, PMUCTL_ROWS_TOTAL, values, nr, size);

	for (uint32_t i = 0; i < monitor->nr_events; i++)
		self->times_running[i] = pmuctl_value_at(values, i, size)->time_running;
	return 1;
}
