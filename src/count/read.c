// SPDX-License-Identifier: GPL-2.0-only
/* Hands values and ledgers to the caller. */
#include <linux/cpu.h>

#include "abi/copy.h"
#include "count/control.h"
#include "count/read.h"
#include "count/site.h"
#include "count/value.h"
#include "sample/sampler.h"
#include "task/account.h"

static noinline int put_resized(const struct pmuctl_array *array, u32 index,
				struct pmuctl_value *values, u32 nr, u32 row)
{
	for (u32 i = 0; i < nr; i++)
		values[i].row = row;
	return pmuctl_array_put(array, index, values, nr, sizeof(*values));
}

/* copy_to_user() would take longer to look the source up than to copy a few values. */
static int put_values(const struct pmuctl_array *array, u32 index, struct pmuctl_value *values,
		      u32 nr, u32 row)
{
	struct pmuctl_value __user *to = pmuctl_array_at(array, index);

	static_assert(sizeof(*to) == offsetofend(struct pmuctl_value, estimate));
	if (unlikely(array->stride != sizeof(*to)))
		return put_resized(array, index, values, nr, row);
	if (!user_write_access_begin(to, nr * sizeof(*to)))
		return -EFAULT;
	for (const struct pmuctl_value *end = values + nr; values < end; values++, to++) {
		unsafe_put_user(values->count, &to->count, fault);
		unsafe_put_user(values->time_enabled, &to->time_enabled, fault);
		unsafe_put_user(values->time_running, &to->time_running, fault);
		unsafe_put_user(values->state, &to->state, fault);
		unsafe_put_user(row, &to->row, fault);
		unsafe_put_user(values->estimate, &to->estimate, fault);
	}
	user_write_access_end();
	return 0;

fault:
	user_write_access_end();
	return -EFAULT;
}

/* Of an account, or else of some CPUs. */
static __always_inline int put_row(struct pmuctl_monitor *monitor,
				   const struct pmuctl_array *array, u32 position,
				   const struct pmuctl_account *account,
				   const struct cpumask *cpus, u32 row)
{
	u32 nr_events = monitor->request.nr_events;
	struct pmuctl_value *batch = monitor->batch;

	for (u32 first = 0; first < nr_events; first += ARRAY_SIZE(monitor->batch)) {
		u32 nr = min_t(u32, nr_events - first, ARRAY_SIZE(monitor->batch));
		int err;

		if (first)
			cond_resched();
		if (account)
			pmuctl_account_values(account, first, nr, batch);
		else
			pmuctl_values_of(monitor, first, nr, cpus, batch);
		err = put_values(array, position * nr_events + first, batch, nr, row);
		if (err)
			return err;
	}
	return 0;
}

static int open_reply(struct pmuctl_array *array, const struct pmuctl_read *request,
		      size_t least_size, u64 needed)
{
	int err = pmuctl_array_init(array, request->values, request->nr_values,
				    request->value_size, least_size);

	if (err)
		return err;
	return array->length < needed ? -ENOSPC : 0;
}

static noinline int put_cpus(struct pmuctl_monitor *monitor, const struct pmuctl_array *array,
			     const struct cpumask *cpus)
{
	unsigned int cpu;
	u32 position = 0;

	for_each_cpu(cpu, cpus) {
		int err = put_row(monitor, array, position++, NULL, cpumask_of(cpu), cpu);

		if (err)
			return err;
		cond_resched();
	}
	return 0;
}

static noinline int put_accounts(struct pmuctl_monitor *monitor, const struct pmuctl_array *array,
				 u32 nr_rows)
{
	const struct pmuctl_account *account;
	u32 position = 0;
	int err = 0;

	list_for_each_entry_lockless(account, &monitor->members.accounts, node) {
		if (err || position == nr_rows)
			break;
		err = put_row(monitor, array, position++, account, NULL,
			      READ_ONCE(account->info.tid));
		cond_resched();
	}
	return err;
}

static int count_rows(const struct pmuctl_monitor *monitor, const struct pmuctl_read *request,
		      const struct cpumask *cpus)
{
	switch (request->rows) {
	case PMUCTL_ROWS_TOTAL:
		return 1;
	case PMUCTL_ROWS_BY_CPU:
		return cpumask_weight(cpus);
	case PMUCTL_ROWS_BY_TASK:
		if (!monitor->members.keeps_accounts || request->cpus)
			return -EINVAL;
		/* Pairs with the release in open_account(). */
		return smp_load_acquire(&monitor->members.nr_accounts);
	default:
		return -EINVAL;
	}
}

__flatten int pmuctl_read_values(struct pmuctl_monitor *monitor, const struct pmuctl_read *request,
				 const struct cpumask *cpus)
{
	int err, nr_rows = count_rows(monitor, request, cpus);
	struct pmuctl_array array;

	if (nr_rows < 0)
		return nr_rows;
	err = open_reply(&array, request, offsetof(struct pmuctl_value, estimate),
			 (u64)nr_rows * monitor->request.nr_events);
	if (err)
		return err;

	if (!(request->flags & PMUCTL_READ_SNAPSHOT))
		pmuctl_control_snapshot(monitor, cpus);
	if (request->rows == PMUCTL_ROWS_TOTAL)
		err = put_row(monitor, &array, 0, NULL, cpus, PMUCTL_ROW_TOTAL);
	else if (request->rows == PMUCTL_ROWS_BY_CPU)
		err = put_cpus(monitor, &array, cpus);
	else
		err = put_accounts(monitor, &array, nr_rows);
	return err ?: nr_rows;
}

int pmuctl_read_tasks(struct pmuctl_monitor *monitor, const struct pmuctl_read *request)
{
	const struct pmuctl_account *account;
	struct pmuctl_array array;
	int err, nr_rows;
	u32 position = 0;

	if (request->rows != PMUCTL_ROWS_BY_TASK || request->flags)
		return -EINVAL;
	nr_rows = count_rows(monitor, request, NULL);
	if (nr_rows < 0 || !request->nr_values)
		return nr_rows;
	err = open_reply(&array, request, offsetofend(struct pmuctl_task_info, name), 0);

	list_for_each_entry_lockless(account, &monitor->members.accounts, node) {
		struct pmuctl_task_info info;

		if (err || position == min_t(u32, nr_rows, array.length))
			break;
		info = pmuctl_member_info(&account->member);
		err = pmuctl_array_put(&array, position++, &info, 1, sizeof(info));
		cond_resched();
	}
	return err ?: nr_rows;
}

static void add_ledgers(const struct pmuctl_site *site, struct pmuctl_ledger *ledgers)
{
	const struct pmuctl_context *context;

	pmuctl_for_each_context_of(context, site) {
		for (u32 i = 0; i < context->plan->nr_events; i++) {
			const struct pmuctl_counter *counter = &context->counters[i];

			if (counter->sampler)
				pmuctl_sampler_add_ledger(counter->sampler,
							  &ledgers[counter->event->index]);
		}
	}
}

static void sum_ledgers(const struct pmuctl_monitor *monitor, const struct cpumask *cpus,
			struct pmuctl_ledger *ledgers)
{
	const struct pmuctl_part *part;
	unsigned int cpu;

	cpus_read_lock();
	pmuctl_for_each_part(part, &monitor->request) {
		pmuctl_for_each_visited(cpu, monitor, cpus)
			add_ledgers(part->sites[cpu], ledgers);
	}
	cpus_read_unlock();
}

int pmuctl_read_ledgers(struct pmuctl_monitor *monitor, const struct pmuctl_read *request,
			const struct cpumask *cpus)
{
	u32 nr_events = monitor->request.nr_events;
	struct pmuctl_ledger *ledgers;
	struct pmuctl_array array;
	int err;

	if (request->rows != PMUCTL_ROWS_TOTAL || request->flags)
		return -EINVAL;
	err = open_reply(&array, request, offsetofend(struct pmuctl_ledger, time_throttled),
			 nr_events);
	if (err)
		return err;
	if (cpumask_intersects(cpus, monitor->started))
		return -EBUSY;

	ledgers = kvcalloc(nr_events, sizeof(*ledgers), GFP_KERNEL_ACCOUNT);
	if (!ledgers)
		return -ENOMEM;
	sum_ledgers(monitor, cpus, ledgers);
	err = pmuctl_array_put(&array, 0, ledgers, nr_events, sizeof(*ledgers));
	kvfree(ledgers);
	return err ?: 1;
}
