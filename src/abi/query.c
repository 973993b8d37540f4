// SPDX-License-Identifier: GPL-2.0-only
#include <linux/nospec.h>
#include <linux/uaccess.h>

#include "abi/copy.h"
#include "abi/query.h"
#include "abi/quota.h"
#include "bounds.h"
#include "pmu/claim.h"
#include "pmu/registry.h"
#include "pmu/watchdog.h"
#include "sample/format.h"
#include "task/hooks.h"

int pmuctl_query_info(const struct pmuctl_opener *opener,
		      struct pmuctl_info __user *argument)
{
	struct pmuctl_info info;
	int err;

	err = pmuctl_copy_argument(&info, max_sample_rate, argument);
	if (err)
		return err;

	info = (struct pmuctl_info){
		.size		 = info.size,
		.abi_version	 = PMUCTL_ABI_VERSION,
		.magic		 = PMUCTL_MAGIC,
		.version	 = PMUCTL_VERSION,
		.features	 = PMUCTL_FEATURE_INTERVALS,
		.rights		 = opener->rights,
		.nr_cpus	 = nr_cpu_ids,
		.max_events	 = PMUCTL_MAX_EVENTS,
		.max_tasks	 = PMUCTL_MAX_TASKS,
		.max_ring_pages	 = PMUCTL_MAX_RING_PAGES,
		.max_sample_rate = PMUCTL_MAX_SAMPLE_RATE,
		.max_cpus	 = PMUCTL_MAX_CPUS,
		.max_monitors	 = opener->max_monitors,
		.max_memory	 = opener->max_memory,
		.max_ring_memory = pmuctl_quota_ring_limit(opener),
		.max_task_events = PMUCTL_MAX_TASK_EVENTS,
		.max_task_monitors = PMUCTL_MAX_TASK_MONITORS,
	};
	pmuctl_format_describe(&info);
	if (pmuctl_hooks_exist(PMUCTL_HOOKS_FOR_TASKS))
		info.features |= PMUCTL_FEATURE_TASKS | PMUCTL_FEATURE_BY_TASK |
				 PMUCTL_FEATURE_DIRECT;
	if (pmuctl_hooks_exist(PMUCTL_HOOKS_FOR_SIDEBAND))
		info.features |= PMUCTL_FEATURE_SIDEBAND;
	if (pmuctl_hooks_exist(PMUCTL_HOOKS_FOR_SIDEBAND | BIT(PMUCTL_HOOK_MAP)))
		info.features |= PMUCTL_FEATURE_MAPS;
	if (IS_ENABLED(CONFIG_HOTPLUG_CPU))
		info.features |= PMUCTL_FEATURE_HOTPLUG;
	if (pmuctl_hooks_exist(PMUCTL_HOOKS_FOR_CGROUPS))
		info.features |= PMUCTL_FEATURE_CGROUPS;
	if (pmuctl_watchdog_is_parked())
		info.status |= PMUCTL_STATUS_WATCHDOG_PARKED;

	return pmuctl_copy_reply(argument, &info, sizeof(info));
}

static void describe_pmu(struct pmuctl_pmu *pmu, struct pmuctl_pmu_info *info)
{
	struct pmuctl_obstacle obstacle = {};

	info->id = pmu->core.id;
	info->flags = pmu->flags;
	strscpy_pad(info->name, pmu->name, sizeof(info->name));
	strscpy_pad(info->method, pmu->method ?: "", sizeof(info->method));
	info->scope = pmu->scope;
	info->nr_monitors = pmu->core.nr_claims;
	info->nr_general = hweight64(pmu->general & ~pmu->core.dead_counters);
	info->general_width = pmu->general_width;
	info->nr_fixed = hweight64(pmu->fixed & ~pmu->core.dead_counters);
	info->fixed_width = pmu->fixed_width;
	info->nr_dead = pmu->core.nr_dead;

	if (!(info->options & PMUCTL_PMU_INFO_BRIEF))
		pmuctl_claim_find_obstacle(pmu, &obstacle);
	info->obstacle = (struct pmuctl_refusal){
		obstacle.reason, PMUCTL_NO_INDEX, obstacle.detail
	};
	memcpy(info->holders, obstacle.holders, sizeof(info->holders));
}

static int describe_next_pmu(struct pmuctl_pmu_info *info, struct cpumask *cpus)
{
	struct pmuctl_pmu *pmu;

	guard(mutex)(&pmuctl_registry_lock);
	pmuctl_for_each_pmu(pmu) {
		if (pmu->core.id >= info->id) {
			describe_pmu(pmu, info);
			cpumask_copy(cpus, pmu->cpus);
			return 0;
		}
	}
	return -ENOENT;
}

static void hide_foreign_holders(const struct pmuctl_opener *opener, struct pmuctl_pmu_info *info)
{
	unsigned int nr_shown = 0;

	for (unsigned int i = 0; i < ARRAY_SIZE(info->holders); i++) {
		pid_t pid = pmuctl_access_show_pid(opener, info->holders[i]);

		info->holders[i] = 0;
		if (pid)
			info->holders[nr_shown++] = pid;
	}
	if (info->obstacle.reason == PMUCTL_REASON_PERF_BUSY)
		info->obstacle.detail = info->holders[0];
}

int pmuctl_query_pmu(const struct pmuctl_opener *opener,
		     struct pmuctl_pmu_info __user *argument)
{
	struct pmuctl_pmu_info info;
	cpumask_var_t cpus;
	int err;

	err = pmuctl_copy_argument(&info, obstacle, argument);
	if (err)
		return err;
	if (info.options & ~PMUCTL_PMU_INFO_BRIEF)
		return -EINVAL;
	if (!zalloc_cpumask_var(&cpus, GFP_KERNEL))
		return -ENOMEM;

	/* A caller can stall a copy, so none runs under the registry's lock. */
	err = describe_next_pmu(&info, cpus);
	hide_foreign_holders(opener, &info);
	if (!err && info.cpus)
		err = pmuctl_copy_cpus_out(info.cpus, info.cpus_size, cpus);
	if (!err)
		err = pmuctl_copy_reply(argument, &info, sizeof(info));

	free_cpumask_var(cpus);
	return err;
}

static int describe_event(const struct pmuctl_pmu *pmu, struct pmuctl_event_info *info)
{
	const struct pmuctl_named_event *event;

	if (info->index >= pmu->nr_events)
		return -ENOENT;
	event = &pmu->events[array_index_nospec(info->index, pmu->nr_events)];
	info->config = event->config;
	info->scale_numerator = event->scale_numerator;
	info->scale_denominator = event->scale_denominator;
	strscpy(info->name, event->name, sizeof(info->name));
	strscpy(info->unit, event->unit ?: "", sizeof(info->unit));
	return 0;
}

static int describe_field(const struct pmuctl_pmu *pmu, struct pmuctl_event_info *info)
{
	const struct pmuctl_field *field;

	if (info->index >= pmu->nr_fields)
		return -ENOENT;
	field = &pmu->fields[array_index_nospec(info->index, pmu->nr_fields)];
	info->config = field->config;
	info->config1 = field->config1;
	strscpy(info->name, field->name, sizeof(info->name));
	return 0;
}

static int describe_named(struct pmuctl_event_info *info)
{
	const struct pmuctl_pmu *pmu;

	guard(mutex)(&pmuctl_registry_lock);
	pmuctl_for_each_pmu(pmu) {
		if (pmu->core.id == info->pmu)
			return info->options & PMUCTL_EVENT_INFO_FIELDS ?
			       describe_field(pmu, info) : describe_event(pmu, info);
	}
	return -ENOENT;
}

int pmuctl_query_event(struct pmuctl_event_info __user *argument)
{
	struct pmuctl_event_info info;
	int err;

	err = pmuctl_copy_argument(&info, unit, argument);
	if (err)
		return err;
	if (info.options & ~PMUCTL_EVENT_INFO_FIELDS || info.reserved)
		return -EINVAL;

	info = (struct pmuctl_event_info){
		info.size, info.pmu, info.index, PMUCTL_TYPE_RAW, .options = info.options
	};
	return describe_named(&info) ?: pmuctl_copy_reply(argument, &info, sizeof(info));
}
