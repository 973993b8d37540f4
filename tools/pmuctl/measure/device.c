// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <string.h>

#include "measure/device.h"
#include "opening.h"
#include "util/message.h"

void device_expect(int result, const char *action)
{
	if (result < 0)
		fail("cannot %s: %s; see dmesg", action, strerror(-result));
}

void device_open(struct device *device)
{
	int err = pmuctl_open(&device->monitor);

	if (err) {
		char cause[256];

		pmuctl_explain_opening(err, cause, sizeof(cause));
		fail("%s", cause);
	}
	device->info = (struct pmuctl_info){ .size = sizeof(device->info) };
	device_expect(pmuctl_get_info(device->monitor, &device->info), "query the module");
}

bool device_next_pmu(const struct device *device, struct pmuctl_pmu_info *pmu,
		     struct cpus *cpus)
{
	int err;

	*pmu = (struct pmuctl_pmu_info){
		.size = sizeof(*pmu),
		.id = pmu->id + 1,
		.cpus = (uintptr_t)cpus,
		.cpus_size = sizeof(*cpus),
		.options = pmu->options,
	};
	err = pmuctl_get_pmu(device->monitor, pmu);
	if (err != -ENOENT)
		device_expect(err, "list the PMUs");
	return !err;
}

enum pmuctl_reason device_check_event(const struct device *device, struct pmuctl_event event)
{
	struct pmuctl_config request = {
		.size = sizeof(request),
		.flags = PMUCTL_CONFIG_CHECK,
		.events = (uintptr_t)&event,
		.nr_events = 1,
		.event_size = sizeof(event),
		.target = PMUCTL_TARGET_TASKS,
	};
	int err;

	if (event.type != PMUCTL_TYPE_SOFTWARE)
		event.flags |= PMUCTL_EVENT_NO_KERNEL;
	err = pmuctl_configure(device->monitor, &request);
	if (!request.refusal.reason)
		device_expect(err, "check an event");
	return request.refusal.reason;
}

bool device_has_core_pmu(const struct device *device)
{
	/* Every core PMU takes raw events, whatever it makes of this one. */
	return device_check_event(device, (struct pmuctl_event){ PMUCTL_TYPE_RAW }) !=
	       PMUCTL_REASON_NO_PMU;
}
