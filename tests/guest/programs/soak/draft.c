// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "draft.h"
#include "queries.h"
#include "roles.h"

#define MOST_IN_GROUP	3

/* What the groups of one draft have in common. */
struct theme {
	struct monitor *monitor;
	bool is_storm;
	bool samples;
	bool hardware_only;
	int cgroup;		/* or 0 */
};

uint16_t any_cpus(void)
{
	return 1 + below((1U << board->nr_cpus) - 1);
}

static uint32_t any_modes(void)
{
	static const uint32_t modes[] = { 0, 0, PMUCTL_EVENT_NO_KERNEL, PMUCTL_EVENT_NO_USER };

	return is_root() ? ANY_OF(modes) : PMUCTL_EVENT_NO_KERNEL;
}

static void add_period(struct pmuctl_event *event, const struct theme *theme)
{
	uint32_t least = event->type == PMUCTL_TYPE_SOFTWARE ? 10000 : 1000;

	if (one_in(4)) {
		event->flags |= PMUCTL_EVENT_FREQUENCY;
		event->period = 5 + below(theme->is_storm ? 99995 : 100);
	} else {
		event->period = (theme->is_storm ? least : 2000000) << below(6);
	}
}

static struct pmuctl_event hardware_event(const struct theme *theme)
{
	struct pmuctl_event event = { PMUCTL_TYPE_HARDWARE, .flags = any_modes() };

	/* Only cycles are on every machine. */
	if (one_in(3)) {
		event.type = one_in(4) ? PMUCTL_TYPE_CACHE : PMUCTL_TYPE_HARDWARE;
		event.config = below(PERF_COUNT_HW_BUS_CYCLES);
		event.flags |= PMUCTL_EVENT_OPTIONAL;
	} else if (theme->samples && (theme->is_storm || one_in(2))) {
		add_period(&event, theme);
	}
	return event;
}

static struct pmuctl_event software_event(const struct theme *theme)
{
	struct pmuctl_event event = {
		PMUCTL_TYPE_SOFTWARE, .config = below(PERF_COUNT_SW_CPU_MIGRATIONS + 1)
	};

	if (theme->is_storm)
		event.config = PERF_COUNT_SW_CPU_CLOCK;
	if (theme->samples && event.config <= PERF_COUNT_SW_TASK_CLOCK) {
		event.flags = any_modes();
		add_period(&event, theme);
	}
	return event;
}

/* An event of energy or of the example driver, if there is one that this draft can have. */
static bool find_other_event(const struct theme *theme, struct pmuctl_event *event, enum kind *sign)
{
	struct pmuctl_pmu_info pmu;
	struct pmuctl_event_info named;

	if (!find_other_pmu(theme->monitor, &pmu) ||
	    (pmu.scope != PMUCTL_SCOPE_CPU && (theme->cgroup || !is_root())) ||
	    !describe_event(theme->monitor, pmu.id, below(2), 0, &named))
		return false;
	*event = (struct pmuctl_event){ named.type, pmu.id, named.config };
	*sign = strcmp(pmu.name, "example") ? SAW_ENERGY : SAW_DRIVER_COUNT;
	return true;
}

static void add_group(struct draft *draft, const struct theme *theme)
{
	uint32_t first = draft->config.nr_events, end = first + 1 + below(MOST_IN_GROUP);
	enum kind sign = draft->config.target == PMUCTL_TARGET_TASKS ? SAW_TASK_COUNT :
			 theme->cgroup ? SAW_CGROUP_COUNT : SAW_CPU_COUNT;
	struct pmuctl_event other;
	bool is_other = !theme->hardware_only && one_in(6) &&
			find_other_event(theme, &other, &sign);

	for (uint32_t i = first; i < end; i++) {
		struct pmuctl_event *event = &draft->events[i];

		if (is_other)
			*event = other;
		else if (theme->hardware_only || one_in(2))
			*event = hardware_event(theme);
		else
			*event = software_event(theme);
		event->flags |= i > first ? PMUCTL_EVENT_GROUPED :
				sometimes(5, PMUCTL_EVENT_PINNED) |
				sometimes(20, PMUCTL_EVENT_EXCLUSIVE);
		event->flags |= theme->cgroup ? PMUCTL_EVENT_CGROUP : 0;
		event->cgroup_fd = theme->cgroup;
		draft->signs[i] = sign;
	}
	draft->config.nr_events = end;
}

static void add_groups(struct draft *draft, struct theme *theme)
{
	bool has_cgroups = draft->config.target == PMUCTL_TARGET_CPUS && one_in(2);
	unsigned int nr = 1 + below(one_in(8) ? MOST_EVENTS / MOST_IN_GROUP : 3);

	for (unsigned int i = 0; i < nr; i++) {
		if (has_cgroups && i < 3) {
			int cgroup = open_any_cgroup();

			theme->cgroup = cgroup > 0 ? cgroup : 0;
		}
		add_group(draft, theme);
	}
}

/* The least ring has room for the largest of these samples. */
static void add_rings(struct pmuctl_config *config, struct monitor *monitor)
{
	struct pmuctl_info info;

	config->ring_pages = 1U << below(3);
	config->watermark = sometimes(3, below(config->ring_pages * 2048UL));
	if (!describe_module(monitor, &info))
		return;
	config->sample_fields = random_word() & info.sample_fields;
	config->user_registers = (random_word() & info.user_registers) | 1;
	config->chain_depth = sometimes(2, below(128));
	config->user_stack_size = 8 + 8 * below(256);
}

void draft_begin(struct draft *draft, struct monitor *monitor, bool is_storm)
{
	struct theme theme = { monitor, is_storm, is_storm || one_in(2), one_in(5) };
	struct pmuctl_config *config = &draft->config;

	*draft = (struct draft){ .cpus = (1U << board->nr_cpus) - 1 };
	*config = (struct pmuctl_config){
		.size = sizeof(*config),
		.flags = sometimes(4, PMUCTL_CONFIG_SIDEBAND) |
			 sometimes(2, PMUCTL_CONFIG_PARK_WATCHDOG) |
			 sometimes(4, PMUCTL_CONFIG_NO_USER_CHAIN) |
			 sometimes(2, PMUCTL_CONFIG_WAKE_ON_MAP) |
			 sometimes(2, PMUCTL_CONFIG_READ_ONLY_MAPS),
		.events = (uintptr_t)draft->events,
		.event_size = sizeof(*draft->events),
		.target = is_root() && one_in(2) ? PMUCTL_TARGET_CPUS : PMUCTL_TARGET_TASKS,
		.rotation_us = is_storm ? sometimes(2, 1000) : 20000 + below(50000),
	};
	if (config->target == PMUCTL_TARGET_TASKS)
		config->flags |= sometimes(3, PMUCTL_CONFIG_BY_TASK);
	if (one_in(5))
		config->interval_ns = (is_storm ? 100000 : 20000000) << below(4);
	if (one_in(5)) {
		draft->cpus = any_cpus();
		config->cpus = (uintptr_t)&draft->cpus;
		config->cpus_size = sizeof(draft->cpus);
	}
	if (theme.samples || config->interval_ns || config->flags & PMUCTL_CONFIG_SIDEBAND)
		add_rings(config, monitor);
	add_groups(draft, &theme);
}

void draft_end(const struct draft *draft)
{
	for (uint32_t i = 0; i < draft->config.nr_events; i++) {
		int cgroup = draft->events[i].cgroup_fd;

		if (cgroup && (!i || cgroup != draft->events[i - 1].cgroup_fd))
			close(cgroup);
	}
}

bool draft_suits_direct(const struct draft *draft)
{
	for (uint32_t i = 0; i < draft->config.nr_events; i++) {
		if (draft->events[i].type == PMUCTL_TYPE_SOFTWARE || draft->events[i].pmu)
			return false;
	}
	return draft->config.target == PMUCTL_TARGET_TASKS && !draft->config.cpus;
}
