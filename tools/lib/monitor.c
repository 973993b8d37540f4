// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "internal.h"

static int shake_hands(struct pmuctl_monitor *monitor)
{
	struct pmuctl_info info = { .size = sizeof(info) };

	if (pmuctl_get_info(monitor, &info) || info.magic != PMUCTL_MAGIC)
		return -ENOTTY;
	monitor->rights = info.rights;
	return info.abi_version == PMUCTL_ABI_VERSION ? 0 : -EPROTO;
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
	if (monitor && monitor->fd >= 0)
		close(monitor->fd);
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

int pmuctl_configure(struct pmuctl_monitor *monitor, struct pmuctl_config *config)
{
	int err = pmuctl_call(monitor, PMUCTL_IOC_CONFIGURE, config);

	if (!err && !(config->flags & PMUCTL_CONFIG_CHECK))
		monitor->ring_pages = config->ring_pages;
	return err;
}

int pmuctl_start(struct pmuctl_monitor *monitor)
{
	return pmuctl_call(monitor, PMUCTL_IOC_START, NULL);
}

int pmuctl_stop(struct pmuctl_monitor *monitor)
{
	return pmuctl_call(monitor, PMUCTL_IOC_STOP, NULL);
}

int pmuctl_reset(struct pmuctl_monitor *monitor)
{
	return pmuctl_call(monitor, PMUCTL_IOC_RESET, NULL);
}

int pmuctl_read_values(struct pmuctl_monitor *monitor, enum pmuctl_rows rows,
		       struct pmuctl_value *values, uint32_t nr, uint32_t size)
{
	struct pmuctl_read request = { sizeof(request), rows, (uintptr_t)values, nr, size };

	return pmuctl_call(monitor, PMUCTL_IOC_READ, &request);
}

int pmuctl_read_ledgers(struct pmuctl_monitor *monitor,
			struct pmuctl_ledger *ledgers, uint32_t nr, uint32_t size)
{
	struct pmuctl_read request = {
		sizeof(request), PMUCTL_ROWS_TOTAL, (uintptr_t)ledgers, nr, size
	};

	return pmuctl_call(monitor, PMUCTL_IOC_READ_LEDGER, &request);
}
