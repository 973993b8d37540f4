// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finds each CPU its class. The platform driver has those whose PMU no other
 * driver has bound; the rest are leased from the built-in driver.
 */
#include <linux/cpu.h>

#include "arch/arch.h"
#include "arch/arm64/direct.h"
#include "arch/arm64/lease.h"
#include "arch/arm64/platform.h"

/* Changed with hotplug held off, whose callback is there before us and after. */
static bool takes_cpus;

static int classify_cpu(unsigned int cpu)
{
	struct pmuv3_class *class = pmuctl_class_find(cpu) ?: pmuctl_lease_find_class(cpu);

	if (IS_ERR_OR_NULL(class))
		return PTR_ERR_OR_ZERO(class);
	pmuctl_class_admit(class, cpu);
	return 0;
}

static int classify_online_cpus(void)
{
	unsigned int cpu;
	int err = 0;

	cpus_read_lock();
	for_each_online_cpu(cpu)
		err = err ?: classify_cpu(cpu);
	if (!err) {
		pmuctl_classes_publish();
		takes_cpus = true;
	}
	cpus_read_unlock();
	return err;
}

void pmuctl_arch_add_cpu(unsigned int cpu)
{
	int err;

	if (!takes_cpus)
		return;
	err = classify_cpu(cpu);
	if (err)
		pr_err("cannot serve CPU %u: %pe\n", cpu, ERR_PTR(err));
	pmuctl_classes_publish();
}

int pmuctl_arch_init(void)
{
	int err = pmuctl_lease_init();

	if (err)
		return err;
	pmuctl_user_access_init();
	err = pmuctl_platform_init() ?: classify_online_cpus() ?: pmuctl_classes_flush();
	if (err)
		pmuctl_arch_exit();
	return err;
}

void pmuctl_arch_exit(void)
{
	cpus_read_lock();
	takes_cpus = false;
	cpus_read_unlock();

	pmuctl_classes_destroy();
	pmuctl_platform_exit();
	pmuctl_lease_exit();
}
