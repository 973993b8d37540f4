// SPDX-License-Identifier: GPL-2.0-only
/*
 * Suspend to RAM, in which the PMUs lose power. The guest's clock stands meanwhile,
 * so no alarm could wake it; it is woken at once instead.
 */
#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qemu/main-loop.h"
#include "qemu/timer.h"
#include "hw/i386/ich9.h"
#include "hw/pci-host/q35.h"
#include "sysemu/runstate.h"
#include "cpu.h"

#include "glue.h"

#define FIRMWARE_READ_WRITE 0x30

/* SeaBIOS does not restore these, and without them a second suspend does nothing. */
static const uint32_t acpi_registers[] = { ICH9_LPC_PMBASE, ICH9_LPC_ACPI_CTRL };
static uint32_t saved[ARRAY_SIZE(acpi_registers)];

static PCIDevice *find_device(const char *type)
{
	return PCI_DEVICE(object_resolve_path_type("", type, NULL));
}

static void wake(void *unused)
{
	/* Or icount would complain that no timer is left. */
	qemu_clock_enable(QEMU_CLOCK_VIRTUAL, true);
	qemu_system_wakeup_request(QEMU_WAKEUP_REASON_OTHER, &error_fatal);
}

static void on_suspend(Notifier *notifier, void *unused)
{
	PCIDevice *bridge = find_device(TYPE_ICH9_LPC_DEVICE);

	for (size_t i = 0; i < ARRAY_SIZE(saved); i++)
		saved[i] = bridge->config_read(bridge, acpi_registers[i], sizeof(*saved));
	aio_bh_schedule_oneshot(qemu_get_aio_context(), wake, NULL);
}

/*
 * SeaBIOS starts the other CPUs, and counts them in memory that it has left read-only.
 * So it would not wait for them, and a late one would run wild and reset the machine.
 */
static void unlock_firmware(void)
{
	PCIDevice *host = find_device(TYPE_MCH_PCI_DEVICE);

	host->config_write(host, MCH_HOST_BRIDGE_PAM0, FIRMWARE_READ_WRITE, 1);
}

static void on_wakeup(Notifier *notifier, void *unused)
{
	PCIDevice *bridge = find_device(TYPE_ICH9_LPC_DEVICE);

	for (size_t i = 0; i < ARRAY_SIZE(saved); i++)
		bridge->config_write(bridge, acpi_registers[i], saved[i], sizeof(*saved));
	unlock_firmware();
	pmu_glue_power_cycle();
}

static void __attribute__((constructor)) watch_sleep(void)
{
	static Notifier suspend = { on_suspend }, wakeup = { on_wakeup };

	qemu_register_suspend_notifier(&suspend);
	qemu_register_wakeup_notifier(&wakeup);
}
