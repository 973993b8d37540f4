// SPDX-License-Identifier: GPL-2.0-only
/* Registers a PMU for each class of CPUs that the built-in driver serves. */
#include <linux/cpu.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "arch/arch.h"
#include "arch/arm64/lease.h"

LIST_HEAD(pmuctl_pmuv3_classes);

static enum pmuctl_reason encode(const struct pmuctl_pmu *pmu,
				 const struct pmuctl_event *event,
				 enum pmuctl_target target,
				 struct pmuctl_encoding *encoding)
{
	return pmuctl_pmuv3_encode(&pmuv3_class_of(pmu)->model, event, encoding);
}

static const struct pmuctl_pmu_ops leased_ops = {
	.encode		= encode,
	.find_obstacle	= pmuctl_lease_find_obstacle,
	.claim		= pmuctl_lease_claim,
	.claim_cpu	= pmuctl_lease_take,
	.release_cpu	= pmuctl_lease_return,
	.select		= pmuctl_pmuv3_select,
	.write		= pmuctl_pmuv3_write,
	.read		= pmuctl_pmuv3_read,
	.enable		= pmuctl_pmuv3_enable,
	.disable	= pmuctl_pmuv3_disable,
	.audit		= pmuctl_pmuv3_audit,
};

struct probe {
	struct pmuv3_model model;
	bool found;
};

static void probe_here(void *data)
{
	struct probe *probe = data;

	probe->found = pmuctl_pmuv3_probe(&probe->model);
}

static struct pmuv3_class *find_class(unsigned int cpu)
{
	struct pmuv3_class *class;

	list_for_each_entry(class, &pmuctl_pmuv3_classes, node) {
		if (cpumask_test_cpu(cpu, class->pmu.cpus))
			return class;
	}
	return NULL;
}

static struct pmuv3_class *add_class(struct arm_pmu *builtin, const struct pmuv3_model *model)
{
	struct pmuv3_class *class = kzalloc(sizeof(*class), GFP_KERNEL);

	if (!class)
		return NULL;
	class->model = *model;
	class->builtin = builtin;
	class->pmu = (struct pmuctl_pmu){
		.version = PMUCTL_DRIVER_VERSION,
		.flags	 = PMUCTL_PMU_CORE | PMUCTL_PMU_INTERRUPTS,
		.name	 = builtin->name,
		.method	 = "lease",
		.owner	 = THIS_MODULE,
		.ops	 = &leased_ops,
		.cpus	 = &builtin->supported_cpus,
		.scope	 = PMUCTL_SCOPE_CPU,
	};
	list_add_tail(&class->node, &pmuctl_pmuv3_classes);
	return class;
}

static int classify_cpu(unsigned int cpu)
{
	struct pmuv3_class *class = find_class(cpu);
	struct probe probe = {};

	smp_call_function_single(cpu, probe_here, &probe, true);
	if (!probe.found)
		return 0;
	if (!class) {
		struct arm_pmu *builtin = pmuctl_lease_find_builtin(cpu);

		if (!builtin)
			return 0;
		class = add_class(builtin, &probe.model);
		if (!class)
			return -ENOMEM;
	}

	/* Some device trees have one PMU node for cores of several kinds. */
	pmuctl_pmuv3_intersect(&class->model, &probe.model);
	if (!per_cpu_ptr(class->builtin->hw_events, cpu)->irq)
		class->pmu.flags &= ~PMUCTL_PMU_INTERRUPTS;
	/* With no interrupt, a 32-bit counter would wrap unseen. */
	if (!(class->pmu.flags & PMUCTL_PMU_INTERRUPTS) && !class->model.long_counters)
		class->model.nr_counters = 0;
	pmuctl_pmuv3_describe(&class->model, &class->pmu);
	return 0;
}

static int find_classes(void)
{
	unsigned int cpu;
	int err = 0;

	cpus_read_lock();
	for_each_online_cpu(cpu) {
		err = classify_cpu(cpu);
		if (err)
			break;
	}
	cpus_read_unlock();
	return err;
}

static int register_classes(void)
{
	struct pmuv3_class *class;
	int err;

	list_for_each_entry(class, &pmuctl_pmuv3_classes, node) {
		err = pmuctl_pmu_register(&class->pmu);
		if (err)
			goto unregister;
	}
	return 0;

unregister:
	list_for_each_entry_continue_reverse(class, &pmuctl_pmuv3_classes, node)
		pmuctl_pmu_unregister(&class->pmu);
	return err;
}

static void free_classes(void)
{
	struct pmuv3_class *class, *next;

	pmuctl_lease_exit();
	list_for_each_entry_safe(class, next, &pmuctl_pmuv3_classes, node) {
		list_del(&class->node);
		kfree(class);
	}
}

int pmuctl_arch_init(void)
{
	int err = pmuctl_lease_init();

	if (err)
		return err;
	err = find_classes() ?: register_classes();
	if (err)
		free_classes();
	return err;
}

void pmuctl_arch_exit(void)
{
	struct pmuv3_class *class;

	list_for_each_entry(class, &pmuctl_pmuv3_classes, node)
		pmuctl_pmu_unregister(&class->pmu);
	free_classes();
}

void pmuctl_arch_add_cpu(unsigned int cpu)
{
}
