// SPDX-License-Identifier: GPL-2.0-only
#include "count/site.h"
#include "count/value.h"
#include "task/account.h"

void pmuctl_account_charge(struct pmuctl_site *site)
{
	const struct pmuctl_request *request = &site->monitor->request;
	u32 nr_resets = READ_ONCE(site->monitor->nr_resets);
	struct pmuctl_account *account = site->account;

	pmuctl_site_copy(site, site->scratch);
	raw_write_seqcount_begin(&account->sequence);
	if (unlikely(account->nr_resets != nr_resets)) {
		memset(account->events, 0, flex_array_size(account, events, request->nr_events));
		account->nr_resets = nr_resets;
	}
	/* A monitor of tasks has one part. */
	for (u32 i = 0; i < request->nr_events; i++) {
		struct pmuctl_growth growth;

		if (!pmuctl_site_is_for(site, &request->events[i]))
			continue;
		growth = pmuctl_growth_between(site->scratch, site->charged, i);
		pmuctl_growth_add(&account->events[i], &growth);
	}
	raw_write_seqcount_end(&account->sequence);
	swap(site->scratch, site->charged);
}

static struct pmuctl_value value_of(const struct pmuctl_account *account, u32 index)
{
	const struct pmuctl_monitor *monitor = account->member.monitor;
	const struct pmuctl_listed *listed = &monitor->request.events[index];
	struct pmuctl_growth growth;
	unsigned int sequence;

	if (!listed->cpus || listed->in_domains)
		return (struct pmuctl_value){ .state = PMUCTL_STATE_UNSUPPORTED };
	do {
		sequence = raw_read_seqcount_begin(&account->sequence);
		growth = account->nr_resets == monitor->nr_resets ? account->events[index] :
								    (struct pmuctl_growth){};
	} while (read_seqcount_retry(&account->sequence, sequence));
	return pmuctl_value_from(monitor, index, &growth);
}

void pmuctl_account_values(const struct pmuctl_account *account, u32 first, u32 nr,
			   struct pmuctl_value *values)
{
	for (u32 i = 0; i < nr; i++)
		values[i] = value_of(account, first + i);
}
