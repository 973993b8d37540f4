// SPDX-License-Identifier: GPL-2.0-only
#include <linux/security.h>

#include "abi/refusal.h"
#include "bounds.h"
#include "count/event.h"
#include "pmu/registry.h"
#include "pmu/trial.h"

#define MODE_FLAGS	(PMUCTL_EVENT_NO_USER | PMUCTL_EVENT_NO_KERNEL)
#define LEADER_FLAGS	(PMUCTL_EVENT_PINNED | PMUCTL_EVENT_EXCLUSIVE)
#define FILTER_FLAGS	(PMUCTL_EVENT_HYPERVISOR | PMUCTL_EVENT_NO_GUEST | PMUCTL_EVENT_NO_HOST)
#define KNOWN_FLAGS	(MODE_FLAGS | LEADER_FLAGS | FILTER_FLAGS | \
			 PMUCTL_EVENT_NO_HYPERVISOR | PMUCTL_EVENT_GROUPED | \
			 PMUCTL_EVENT_FREQUENCY | PMUCTL_EVENT_OPTIONAL | PMUCTL_EVENT_CGROUP)

bool pmuctl_next_group(const struct pmuctl_request *request, struct pmuctl_span *group, u32 end)
{
	group->first = group->end;
	if (group->first == end)
		return false;
	do {
		group->end++;
	} while (group->end < end &&
		 request->events[group->end].request.flags & PMUCTL_EVENT_GROUPED);
	return true;
}

/* A caller can only narrow what the driver allows. */
static enum pmuctl_reason narrow(const struct pmuctl_event *event, struct pmuctl_encoding *encoding)
{
	if (event->flags & FILTER_FLAGS && !(encoding->flags & PMUCTL_ENCODING_FILTERED))
		return PMUCTL_REASON_BAD_MODE;
	if (!event->counters)
		return PMUCTL_REASON_NONE;
	if (!encoding->counters)
		return PMUCTL_REASON_BAD_CONFIG;
	encoding->counters &= event->counters;
	return encoding->counters ? PMUCTL_REASON_NONE : PMUCTL_REASON_NO_EVENT;
}

/* The driver's encoding, with what the core knows of the PMU. */
static enum pmuctl_reason encode(const struct pmuctl_event *event, const struct pmuctl_pmu *pmu,
				 enum pmuctl_target target, struct pmuctl_encoding *encoding)
{
	enum pmuctl_reason reason;

	*encoding = (struct pmuctl_encoding){};
	if (pmuctl_trial_found_dead(pmu))
		return PMUCTL_REASON_NOT_COUNTING;
	reason = pmu->ops->encode(pmu, event, target, encoding);
	/* A domain's count is everyone's, and no timer samples it. */
	if (pmuctl_pmu_has_domains(pmu)) {
		encoding->flags |= PMUCTL_ENCODING_SHARED;
		encoding->flags &= ~PMUCTL_ENCODING_CLOCK;
	}
	return reason ?: narrow(event, encoding) ?: pmuctl_trial_apply(pmu, event, encoding);
}

struct pmuctl_encoding pmuctl_listed_encoding(const struct pmuctl_listed *listed,
					      const struct pmuctl_pmu *pmu,
					      enum pmuctl_target target)
{
	struct pmuctl_encoding encoding = listed->encoding;

	if (listed->encoder != pmu)
		encode(&listed->request, pmu, target, &encoding);
	return encoding;
}

static bool modes_make_sense(u32 flags)
{
	if (flags & PMUCTL_EVENT_NO_GUEST && flags & PMUCTL_EVENT_NO_HOST)
		return false;
	if (flags & PMUCTL_EVENT_HYPERVISOR)
		return flags & PMUCTL_EVENT_NO_KERNEL && !(flags & PMUCTL_EVENT_NO_HYPERVISOR);
	return (flags & MODE_FLAGS) != MODE_FLAGS;
}

static int check_fields(const struct pmuctl_event *event, struct pmuctl_refusal *refusal)
{
	switch (event->type) {
	case PMUCTL_TYPE_HARDWARE:
	case PMUCTL_TYPE_SOFTWARE:
	case PMUCTL_TYPE_CACHE:
	case PMUCTL_TYPE_RAW:
		break;
	default:
		return pmuctl_refuse(refusal, PMUCTL_REASON_MALFORMED);
	}
	if (event->flags & ~KNOWN_FLAGS ||
	    (event->flags & PMUCTL_EVENT_GROUPED && event->flags & LEADER_FLAGS))
		return pmuctl_refuse(refusal, PMUCTL_REASON_MALFORMED);
	if (!modes_make_sense(event->flags))
		return pmuctl_refuse(refusal, PMUCTL_REASON_BAD_MODE);

	if (event->flags & PMUCTL_EVENT_FREQUENCY &&
	    (!event->period || event->period > PMUCTL_MAX_SAMPLE_RATE))
		return pmuctl_refuse_with(refusal, PMUCTL_REASON_BAD_FREQUENCY,
					  PMUCTL_MAX_SAMPLE_RATE);
	if (event->period > PMUCTL_MAX_PERIOD)
		return pmuctl_refuse_with(refusal, PMUCTL_REASON_LONG_PERIOD,
					  PMUCTL_MAX_PERIOD);
	return 0;
}

static int check_modes(const struct pmuctl_event *event,
		       const struct pmuctl_encoding *encoding, u32 rights,
		       struct pmuctl_refusal *refusal)
{
	if (encoding->flags & PMUCTL_ENCODING_SHARED && !(rights & PMUCTL_RIGHT_CPUS))
		return pmuctl_refuse(refusal, PMUCTL_REASON_SHARED_DENIED);

	/* Its samples could be sorted by mode, but its count cannot. */
	if (encoding->flags & PMUCTL_ENCODING_MODELESS && !event->period)
		return event->flags & MODE_FLAGS ?
		       pmuctl_refuse(refusal, PMUCTL_REASON_BAD_MODE) : 0;

	if (event->flags & PMUCTL_EVENT_NO_KERNEL && !(event->flags & PMUCTL_EVENT_HYPERVISOR))
		return 0;
	if (!(rights & PMUCTL_RIGHT_KERNEL))
		return pmuctl_refuse(refusal, PMUCTL_REASON_KERNEL_DENIED);
	if (event->period && security_locked_down(LOCKDOWN_PERF))
		return pmuctl_refuse(refusal, PMUCTL_REASON_LOCKDOWN);
	return 0;
}

static int check_sampling(const struct pmuctl_event *event,
			  const struct pmuctl_encoding *encoding,
			  const struct pmuctl_pmu *pmu,
			  struct pmuctl_refusal *refusal)
{
	bool possible = encoding->counters ? pmu->flags & PMUCTL_PMU_INTERRUPTS :
					     encoding->flags & PMUCTL_ENCODING_CLOCK;

	if (!event->period)
		return 0;
	/* The interrupt would come only back in the host's kernel, and show that. */
	if (!possible || event->flags & (PMUCTL_EVENT_HYPERVISOR | PMUCTL_EVENT_NO_HOST))
		return pmuctl_refuse(refusal, PMUCTL_REASON_NO_SAMPLING);
	if (!(event->flags & PMUCTL_EVENT_FREQUENCY) &&
	    event->period < encoding->min_period)
		return pmuctl_refuse_with(refusal, PMUCTL_REASON_SHORT_PERIOD,
					  encoding->min_period);
	return 0;
}

static int check_reach(const struct pmuctl_event *event, const struct pmuctl_pmu *pmu,
		       const struct pmuctl_request *request, struct pmuctl_refusal *refusal)
{
	unsigned int cpu;

	if (event->flags & PMUCTL_EVENT_CGROUP && pmuctl_pmu_has_domains(pmu))
		return pmuctl_refuse(refusal, PMUCTL_REASON_NOT_BY_CGROUP);
	if (!event->pmu || request->all_cpus)
		return 0;
	for_each_cpu_andnot(cpu, request->cpus, pmu->cpus)
		return pmuctl_refuse_with(refusal, PMUCTL_REASON_FOREIGN_CPU, cpu);
	return 0;
}

/* Every PMU that it is for must have it, or their sum would be short. */
static int check_pmus(struct pmuctl_listed *listed,
		      const struct pmuctl_request *request, u32 rights,
		      struct pmuctl_refusal *refusal)
{
	const struct pmuctl_event *event = &listed->request;
	const struct cpumask *cpus = NULL;
	struct pmuctl_pmu *pmu;

	listed->cpus = NULL;
	pmuctl_for_each_pmu(pmu) {
		enum pmuctl_reason reason;
		int err;

		if (!pmuctl_event_is_for(event, pmu, request->cpus))
			continue;
		listed->encoder = pmu;
		listed->has_several = cpus;
		reason = encode(event, pmu, request->target, &listed->encoding);
		if (reason)
			return pmuctl_refuse(refusal, reason);
		err = check_reach(event, pmu, request, refusal) ?:
		      check_sampling(event, &listed->encoding, pmu, refusal) ?:
		      check_modes(event, &listed->encoding, rights, refusal);
		if (err)
			return err;
		cpus = event->pmu ? pmu->cpus : cpu_possible_mask;
		listed->in_domains = pmuctl_pmu_has_domains(pmu);
	}

	listed->cpus = cpus;
	return cpus ? 0 : pmuctl_refuse(refusal, PMUCTL_REASON_NO_PMU);
}

static bool may_go_without(const struct pmuctl_event *event,
			   enum pmuctl_reason reason)
{
	return event->flags & PMUCTL_EVENT_OPTIONAL &&
	       (reason == PMUCTL_REASON_NO_PMU || reason == PMUCTL_REASON_NO_EVENT ||
		reason == PMUCTL_REASON_NOT_COUNTING);
}

/* Software events count where their group does, which may be one kind of core. */
static void confine_groups(struct pmuctl_request *request)
{
	struct pmuctl_listed *events = request->events;

	pmuctl_for_each_group(span, request, 0, request->nr_events) {
		const struct cpumask *cpus = NULL;

		for (u32 i = span.first; i < span.end; i++) {
			if (events[i].request.type != PMUCTL_TYPE_SOFTWARE && !events[i].in_domains)
				cpus = events[i].cpus ?: cpus;
		}
		for (u32 i = span.first; cpus && i < span.end; i++) {
			if (events[i].cpus && events[i].request.type == PMUCTL_TYPE_SOFTWARE)
				events[i].cpus = cpus;
		}
	}
}

int pmuctl_events_check(struct pmuctl_request *request, u32 rights,
			struct pmuctl_refusal *refusal)
{
	lockdep_assert_held(&pmuctl_registry_lock);

	request->has_domains = false;
	for (u32 i = 0; i < request->nr_events; i++) {
		struct pmuctl_listed *listed = &request->events[i];
		int err = check_fields(&listed->request, refusal) ?:
			  check_pmus(listed, request, rights, refusal);

		if (err && !may_go_without(&listed->request, refusal->reason)) {
			refusal->index = i;
			return err;
		}
		request->has_domains |= listed->in_domains;
	}
	confine_groups(request);
	pmuctl_refusal_clear(refusal);
	return 0;
}
