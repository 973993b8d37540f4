/* SPDX-License-Identifier: GPL-2.0-only */
/* Changes to the guest as a whole, which are undone after the test even if it fails. */
#ifndef MACHINE_H
#define MACHINE_H

#include "support.h"

#define MACHINE_TEST(name) cmocka_unit_test_teardown(name, restore_machine)

/* Loads the example driver, anew if need be, and returns its PMU's id. */
uint32_t load_example(const char *scope);

static inline struct pmuctl_event example_event(uint32_t pmu, uint64_t tick_ns)
{
	return (struct pmuctl_event){ PMUCTL_TYPE_RAW, pmu, tick_ns };
}

bool can_go_offline(int cpu);
void set_online(int cpu, bool online);
/* Spares hotplug the waits for RCU, which are most of its time. */
void hurry_hotplug(void);

int restore_machine(void **state);

#endif
