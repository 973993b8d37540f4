// SPDX-License-Identifier: GPL-2.0-only
#include "queries.h"
#include "verdict.h"

bool describe_module(struct monitor *monitor, struct pmuctl_info *info)
{
	*info = (struct pmuctl_info){ .size = sizeof(*info) };
	if (!ALLOW(call(monitor, OP_INFO, info), 0))
		return false;
	check_words(info, sizeof(*info));
	check_name(info->version, sizeof(info->version));
	check(info->magic == PMUCTL_MAGIC && info->nr_cpus == board->nr_cpus, "INFO is wrong");
	check(is_root() == !!(info->rights & ~PMUCTL_RIGHT_DIRECT), "rights %#x", info->rights);
	return true;
}

static bool describe_pmu(struct monitor *monitor, uint32_t id, uint32_t options,
			 struct pmuctl_pmu_info *info)
{
	uint16_t cpus;

	*info = (struct pmuctl_pmu_info){
		sizeof(*info), id, (uintptr_t)&cpus, sizeof(cpus), .options = options
	};
	if (!ALLOW(call(monitor, OP_PMU_INFO, info), ENOENT))
		return false;
	info->cpus = 0;
	check_words(info, sizeof(*info));
	check_name(info->name, sizeof(info->name));
	check_name(info->method, sizeof(info->method));
	check(info->id >= id && info->scope <= PMUCTL_SCOPE_SYSTEM && info->nr_dead <= 64,
	      "PMU_INFO of %s is wrong", info->name);
	return true;
}

bool describe_event(struct monitor *monitor, uint32_t pmu, uint32_t index, uint32_t options,
		    struct pmuctl_event_info *info)
{
	*info = (struct pmuctl_event_info){ sizeof(*info), pmu, index, .options = options };
	if (!ALLOW(call(monitor, OP_EVENT_INFO, info), ENOENT))
		return false;
	check_words(info, sizeof(*info));
	check_name(info->name, sizeof(info->name));
	check_name(info->unit, sizeof(info->unit));
	return true;
}

bool find_other_pmu(struct monitor *monitor, struct pmuctl_pmu_info *found)
{
	struct pmuctl_pmu_info pmu = {};
	unsigned int nr = 0;

	while (describe_pmu(monitor, pmu.id + 1, PMUCTL_PMU_INFO_BRIEF, &pmu)) {
		if (!(pmu.flags & (PMUCTL_PMU_CORE | PMUCTL_PMU_SOFTWARE)) && one_in(++nr))
			*found = pmu;
	}
	return nr;
}

void ask_anything(struct monitor *monitor)
{
	struct pmuctl_event_info event;
	struct pmuctl_pmu_info pmu;

	if (describe_pmu(monitor, below(5), sometimes(2, PMUCTL_PMU_INFO_BRIEF), &pmu))
		describe_event(monitor, pmu.id, below(4), sometimes(2, PMUCTL_EVENT_INFO_FIELDS),
			       &event);
}
