// SPDX-License-Identifier: GPL-2.0-only
/*
 * The memory cgroup is charged too, but need have no limit; and the OOM killer
 * would not know whose the kernel's memory is.
 */
#include <linux/cred.h>
#include <linux/hashtable.h>
#include <linux/mm.h>
#include <linux/sched/user.h>
#include <linux/slab.h>
#include <linux/user_namespace.h>

#include "abi/quota.h"
#include "abi/refusal.h"
#include "bounds.h"
#include "compat/task.h"

struct pmuctl_quota {
	struct hlist_node hashed;
	kuid_t user;
	u32 nr_monitors;
	size_t bytes;
	size_t ring_pages;
};

static DEFINE_HASHTABLE(quotas, 6);
static size_t all_ring_pages;
/* Taken in the fork hook, but never in an interrupt or at a switch. */
static DEFINE_RAW_SPINLOCK(quotas_lock);

/* Whoever makes a user namespace pays for all of its users, or more ids would be more quota. */
static kuid_t payer_of(const struct cred *cred)
{
	kuid_t user = cred->euid;

	for (const struct user_namespace *ns = cred->user_ns; ns->parent; ns = ns->parent)
		user = ns->owner;
	return user;
}

static struct pmuctl_quota *find(kuid_t user)
{
	struct pmuctl_quota *quota;

	hash_for_each_possible(quotas, quota, hashed, __kuid_val(user)) {
		if (uid_eq(quota->user, user))
			return quota;
	}
	return NULL;
}

/* Returns how many monitors the user now has; 0 if there is no quota, and no spare for one. */
static u32 join(struct pmuctl_bill *bill, struct pmuctl_quota *spare)
{
	kuid_t user = payer_of(bill->opener->cred);
	u32 nr_monitors;

	raw_spin_lock(&quotas_lock);
	bill->quota = find(user) ?: spare;
	if (spare && bill->quota == spare) {
		spare->user = user;
		hash_add(quotas, &spare->hashed, __kuid_val(user));
	}
	nr_monitors = bill->quota ? ++bill->quota->nr_monitors : 0;
	raw_spin_unlock(&quotas_lock);
	if (bill->quota != spare)
		kfree(spare);
	return nr_monitors;
}

int pmuctl_bill_open(struct pmuctl_bill *bill, const struct pmuctl_opener *opener,
		     struct pmuctl_refusal *refusal)
{
	u32 nr_monitors;

	*bill = (struct pmuctl_bill){ opener };
	nr_monitors = join(bill, NULL) ?:
		      join(bill, kzalloc(sizeof(struct pmuctl_quota), GFP_KERNEL_ACCOUNT));
	if (!nr_monitors)
		return pmuctl_refuse(refusal, PMUCTL_REASON_NO_MEMORY);
	if (nr_monitors <= opener->max_monitors)
		return 0;
	pmuctl_bill_close(bill);
	return pmuctl_refuse_with(refusal, PMUCTL_REASON_MONITOR_LIMIT, opener->max_monitors);
}

size_t pmuctl_bill_close(struct pmuctl_bill *bill)
{
	struct pmuctl_quota *quota = bill->quota, *unused = NULL;

	if (!quota)
		return 0;

	raw_spin_lock(&quotas_lock);
	bill->quota = NULL;
	quota->bytes -= bill->bytes;
	quota->ring_pages -= bill->ring_pages;
	all_ring_pages -= bill->ring_pages;
	if (!--quota->nr_monitors) {
		hash_del(&quota->hashed);
		unused = quota;
	}
	raw_spin_unlock(&quotas_lock);

	kfree(unused);
	pmuctl_user_add_pages(bill->opener->cred->user, -bill->ring_pages);
	return bill->bytes + (bill->ring_pages << PAGE_SHIFT);
}

bool pmuctl_bill_try_charge(struct pmuctl_bill *bill, size_t bytes)
{
	bool fits;

	raw_spin_lock(&quotas_lock);
	fits = bill->quota && size_add(bill->quota->bytes, bytes) <= bill->opener->max_memory;
	if (fits) {
		bill->quota->bytes += bytes;
		bill->bytes += bytes;
	}
	raw_spin_unlock(&quotas_lock);
	return fits;
}

void pmuctl_bill_refund(struct pmuctl_bill *bill, size_t bytes)
{
	raw_spin_lock(&quotas_lock);
	if (bill->quota) {
		bill->quota->bytes -= bytes;
		bill->bytes -= bytes;
	}
	raw_spin_unlock(&quotas_lock);
}

int pmuctl_bill_refuse(const struct pmuctl_bill *bill, struct pmuctl_refusal *refusal)
{
	return pmuctl_refuse_with(refusal, PMUCTL_REASON_MEMORY_LIMIT, bill->opener->max_memory);
}

static size_t machine_ring_limit(void)
{
	return totalram_pages() / PMUCTL_RING_MEMORY_SHARE;
}

u64 pmuctl_quota_ring_limit(const struct pmuctl_opener *opener)
{
	return (u64)min(opener->max_ring_pages, machine_ring_limit()) << PAGE_SHIFT;
}

int pmuctl_bill_charge_rings(struct pmuctl_bill *bill, size_t pages,
			     struct pmuctl_refusal *refusal)
{
	size_t locked;
	bool fits;

	raw_spin_lock(&quotas_lock);
	locked = max_t(size_t, pmuctl_user_pages(bill->opener->cred->user),
		       bill->quota->ring_pages);
	fits = locked + pages <= bill->opener->max_ring_pages &&
	       all_ring_pages + pages <= machine_ring_limit();
	if (fits) {
		pmuctl_user_add_pages(bill->opener->cred->user, pages);
		bill->ring_pages += pages;
		bill->quota->ring_pages += pages;
		all_ring_pages += pages;
	}
	raw_spin_unlock(&quotas_lock);
	return fits ? 0 : pmuctl_refuse_with(refusal, PMUCTL_REASON_RING_MEMORY,
					     pmuctl_quota_ring_limit(bill->opener));
}
