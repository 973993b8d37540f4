// SPDX-License-Identifier: GPL-2.0-only
/* The list of PMU drivers. */
#include <linux/export.h>
#include <linux/percpu.h>
#include <linux/rculist.h>

#include "pmu/domain.h"
#include "pmu/registry.h"

#define TAKES_UNNAMED_EVENTS	(PMUCTL_PMU_CORE | PMUCTL_PMU_SOFTWARE)

/* Guards the list, and every PMU's claims. */
DEFINE_MUTEX(pmuctl_registry_lock);
/* In the order of their ids. It can be walked under RCU too. */
LIST_HEAD(pmuctl_pmus);
static u32 last_id;

/* The core must see every wrap, by an interrupt or by polling. */
static bool width_is_valid(const struct pmuctl_pmu *pmu, u8 width, bool interrupts)
{
	return width >= (interrupts || pmu->wrap_ms ? 16 : 64) && width <= 64;
}

static bool widths_are_valid(const struct pmuctl_pmu *pmu)
{
	bool interrupts = pmu->flags & PMUCTL_PMU_INTERRUPTS;

	return (!pmu->general || width_is_valid(pmu, pmu->general_width, interrupts)) &&
	       (!pmu->fixed || width_is_valid(pmu, pmu->fixed_width, interrupts)) &&
	       (!pmu->value_width || width_is_valid(pmu, pmu->value_width, false));
}

static bool name_fits(const char *name)
{
	return name && *name && strlen(name) < PMUCTL_NAME_SIZE;
}

static bool scope_is_valid(const struct pmuctl_pmu *pmu)
{
	return pmu->scope <= PMUCTL_SCOPE_SYSTEM && !(pmuctl_pmu_has_domains(pmu) && pmu->flags);
}

static bool events_are_whole(const struct pmuctl_pmu *pmu)
{
	for (u32 i = 0; i < pmu->nr_events; i++) {
		const struct pmuctl_named_event *event = &pmu->events[i];

		if (!pmu->events || !name_fits(event->name) ||
		    (event->unit && !name_fits(event->unit)) ||
		    !event->scale_numerator || !event->scale_denominator)
			return false;
	}
	return true;
}

static bool fields_are_whole(const struct pmuctl_pmu *pmu)
{
	for (u32 i = 0; i < pmu->nr_fields; i++) {
		const struct pmuctl_field *field = &pmu->fields[i];

		if (!pmu->fields || !name_fits(field->name) || !field->config == !field->config1)
			return false;
	}
	return true;
}

static bool is_whole(const struct pmuctl_pmu *pmu)
{
	const struct pmuctl_pmu_ops *ops = pmu->ops;

	if (!name_fits(pmu->name) || !events_are_whole(pmu) || !fields_are_whole(pmu))
		return false;
	if (pmu->flags & ~(TAKES_UNNAMED_EVENTS | PMUCTL_PMU_INTERRUPTS))
		return false;
	if (!pmu->cpus || cpumask_empty(pmu->cpus) || !scope_is_valid(pmu))
		return false;
	if (!ops || !ops->encode || !ops->read)
		return false;
	if (pmuctl_pmu_counters(pmu) &&
	    !(ops->select && ops->start && ops->stop &&
	      (ops->write || !(pmu->flags & PMUCTL_PMU_INTERRUPTS))))
		return false;
	return !(pmu->general & pmu->fixed) && widths_are_valid(pmu);
}

static int find_conflict(const struct pmuctl_pmu *pmu)
{
	const struct pmuctl_pmu *other;

	pmuctl_for_each_pmu(other) {
		if (!strcmp(pmu->name, other->name))
			return -EEXIST;
	}
	/* An event that names no PMU would be counted twice. */
	pmuctl_for_each_pmu(other) {
		if (pmu->flags & other->flags & TAKES_UNNAMED_EVENTS &&
		    cpumask_intersects(pmu->cpus, other->cpus))
			return -EBUSY;
	}
	return 0;
}

int pmuctl_pmu_register(struct pmuctl_pmu *pmu)
{
	unsigned int cpu;
	int err;

	if (pmu->version != PMUCTL_DRIVER_VERSION)
		return -EPROTO;
	if (!is_whole(pmu))
		return -EINVAL;

	guard(mutex)(&pmuctl_registry_lock);
	err = find_conflict(pmu);
	if (err)
		return err;

	memset(&pmu->core, 0, sizeof(pmu->core));
	pmu->core.banks = alloc_percpu(struct pmuctl_bank);
	if (!pmu->core.banks)
		return -ENOMEM;
	for_each_possible_cpu(cpu)
		pmuctl_bank_init(per_cpu_ptr(pmu->core.banks, cpu), pmu);

	INIT_LIST_HEAD(&pmu->core.domains);
	pmu->core.id = ++last_id;
	list_add_tail_rcu(&pmu->core.registered, &pmuctl_pmus);
	return 0;
}
EXPORT_SYMBOL_GPL(pmuctl_pmu_register);

void pmuctl_pmu_unregister(struct pmuctl_pmu *pmu)
{
	guard(mutex)(&pmuctl_registry_lock);
	WARN_ON(pmu->core.nr_claims);
	list_del_rcu(&pmu->core.registered);
	synchronize_rcu();
	pmuctl_domains_free(pmu);
	free_percpu(pmu->core.banks);
}
EXPORT_SYMBOL_GPL(pmuctl_pmu_unregister);
