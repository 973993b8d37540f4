// SPDX-License-Identifier: MIT
#include <stddef.h>

#include "events/advice.h"
#include "events/spec.h"

static const char *mode_advice(const struct pmuctl_event *event)
{
	if (event->type == PMUCTL_TYPE_SOFTWARE)
		return "leave out the modifier";
	if (event->flags & PMUCTL_EVENT_HYPERVISOR)
		return "leave out h: here, any hypervisor is part of kernel mode";
	if (event->flags & PMUCTL_GUEST_FLAGS)
		return "leave out G and H, or use perf, which KVM helps to tell them apart";
	return "leave out the modifier";
}

const char *pmuctl_event_advice(uint32_t reason, const struct pmuctl_event *event)
{
	switch (reason) {
	case PMUCTL_REASON_BAD_MODE:
		return mode_advice(event);
	case PMUCTL_REASON_NO_SAMPLING:
		return event->flags & (PMUCTL_EVENT_HYPERVISOR | PMUCTL_EVENT_NO_HOST) ?
		       "leave out h and G, or use perf" : NULL;
	case PMUCTL_REASON_BAD_CONFIG:
		return "check the number in the CPU's manual";
	case PMUCTL_REASON_MIXED_GROUP:
		return "split it, or make it weak with :W";
	case PMUCTL_REASON_LARGE_GROUP:
		return "split it, or make it weak with :W ('pmuctl info' shows the counters)";
	case PMUCTL_REASON_KERNEL_DENIED:
		return "use :u, or " PMUCTL_AS_ROOT;
	case PMUCTL_REASON_SHARED_DENIED:
		return PMUCTL_AS_ROOT;
	case PMUCTL_REASON_LOCKDOWN:
		return "use :u";
	case PMUCTL_REASON_UNKNOWN_MODEL:
		return "name it from the vendor's list, with --event-db or PMUCTL_EVENT_DB";
	default:
		return NULL;
	}
}
