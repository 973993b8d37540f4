// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "internal.h"

static int make_sets(struct pmuctl_monitor *monitor, uint32_t nr_cpus)
{
	monitor->nr_cpus = nr_cpus;
	monitor->set_size = CPU_ALLOC_SIZE(nr_cpus);
	monitor->cpus = calloc(2, monitor->set_size);
	if (!monitor->cpus)
		return -ENOMEM;
	monitor->isolated = (void *)((char *)monitor->cpus + monitor->set_size);
	memset(monitor->cpus, 0xff, monitor->set_size);
	return 0;
}

static int shake_hands(struct pmuctl_monitor *monitor)
{
	struct pmuctl_info info = { .size = sizeof(info) };

	if (pmuctl_get_info(monitor, &info) || info.magic != PMUCTL_MAGIC)
		return -ENOTTY;
	if (info.abi_version != PMUCTL_ABI_VERSION)
		return -EPROTO;
	monitor->rights = info.rights;
	return make_sets(monitor, info.nr_cpus);
}

int pmuctl_open(struct pmuctl_monitor **monitor)
{
	struct pmuctl_monitor *opened = calloc(1, sizeof(*opened));
	int err;

	if (!opened)
		return -ENOMEM;
	opened->fd = open(PMUCTL_DEVICE, O_RDWR | O_CLOEXEC);
	err = opened->fd < 0 ? -errno : shake_hands(opened);
	if (err) {
		pmuctl_close(opened);
		return err;
	}
	*monitor = opened;
	return 0;
}

void pmuctl_close(struct pmuctl_monitor *monitor)
{
	if (!monitor)
		return;
	pmuctl_self_unmap(monitor);
	if (monitor->fd >= 0)
		close(monitor->fd);
	free(monitor->cpus);
	free(monitor);
}

int pmuctl_fd(const struct pmuctl_monitor *monitor)
{
	return monitor->fd;
}

int pmuctl_get_info(struct pmuctl_monitor *monitor, struct pmuctl_info *info)
{
	return pmuctl_call(monitor, PMUCTL_IOC_INFO, info);
}

int pmuctl_get_pmu(struct pmuctl_monitor *monitor, struct pmuctl_pmu_info *pmu)
{
	return pmuctl_call(monitor, PMUCTL_IOC_PMU_INFO, pmu);
}

int pmuctl_get_event(struct pmuctl_monitor *monitor, struct pmuctl_event_info *event)
{
	return pmuctl_call(monitor, PMUCTL_IOC_EVENT_INFO, event);
}

static void note_cpus(struct pmuctl_monitor *monitor, const struct pmuctl_config *config)
{
	if (!config->cpus)
		return;
	memset(monitor->cpus, 0, monitor->set_size);
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the ABI's pointers are integers */
	memcpy(monitor->cpus, (const void *)(uintptr_t)config->cpus,
	       MIN(config->cpus_size, monitor->set_size));
}

int pmuctl_configure(struct pmuctl_monitor *monitor, struct pmuctl_config *config)
{
	int err = pmuctl_call(monitor, PMUCTL_IOC_CONFIGURE, config);

	if (err || config->flags & PMUCTL_CONFIG_CHECK)
		return err;
	monitor->ring_pages = config->ring_pages;
	monitor->nr_events = config->nr_events;
	monitor->is_by_task = config->flags & PMUCTL_CONFIG_BY_TASK;
	if (config->size >= offsetof(struct pmuctl_config, interval_ns) + sizeof(__u64))
		monitor->interval_ns = config->interval_ns;
	note_cpus(monitor, config);
	return 0;
}
