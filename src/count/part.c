// SPDX-License-Identifier: GPL-2.0-only
#include <linux/slab.h>

#include "abi/refusal.h"
#include "count/part.h"
#include "task/cgroup.h"

static bool begins_part(const struct pmuctl_request *request, u32 index)
{
	const struct pmuctl_listed *listed = &request->events[index];

	return !index || listed->request.cgroup_fd != listed[-1].request.cgroup_fd ||
	       (listed->request.flags ^ listed[-1].request.flags) & PMUCTL_EVENT_CGROUP;
}

static enum pmuctl_reason begin_part(struct pmuctl_request *request, u32 index)
{
	const struct pmuctl_event *event = &request->events[index].request;
	struct pmuctl_part *part = &request->parts[request->nr_parts++];

	part->events.first = index;
	INIT_LIST_HEAD(&part->plans);
	INIT_LIST_HEAD(&part->domain_sites);

	if (event->flags & PMUCTL_EVENT_GROUPED)
		return PMUCTL_REASON_MALFORMED;
	if (!(event->flags & PMUCTL_EVENT_CGROUP))
		return event->cgroup_fd ? PMUCTL_REASON_MALFORMED : PMUCTL_REASON_NONE;
	if (request->target != PMUCTL_TARGET_CPUS)
		return PMUCTL_REASON_MALFORMED;
	request->has_cgroups = true;
	part->cgroup = pmuctl_cgroup_get(event->cgroup_fd);
	return part->cgroup ? PMUCTL_REASON_NONE : PMUCTL_REASON_BAD_CGROUP;
}

int pmuctl_parts_make(struct pmuctl_request *request, struct pmuctl_refusal *refusal)
{
	u32 nr = 0;

	for (u32 i = 0; i < request->nr_events; i++)
		nr += begins_part(request, i);
	request->parts = kvcalloc(nr, sizeof(*request->parts), GFP_KERNEL_ACCOUNT);
	if (!request->parts)
		return pmuctl_refuse(refusal, PMUCTL_REASON_NO_MEMORY);

	for (u32 i = 0; i < request->nr_events; i++) {
		enum pmuctl_reason reason = begins_part(request, i) ? begin_part(request, i) :
								      PMUCTL_REASON_NONE;

		if (reason) {
			refusal->index = i;
			return pmuctl_refuse(refusal, reason);
		}
		request->events[i].part = &request->parts[request->nr_parts - 1];
		request->events[i].part->events.end = i + 1;
	}
	return 0;
}

void pmuctl_parts_free(struct pmuctl_request *request)
{
	struct pmuctl_part *part;

	pmuctl_for_each_part(part, request) {
		if (part->cgroup)
			pmuctl_cgroup_put(part->cgroup);
	}
	kvfree(request->parts);
	request->parts = NULL;
	request->nr_parts = 0;
	request->has_cgroups = false;
}
