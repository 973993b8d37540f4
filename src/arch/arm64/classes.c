// SPDX-License-Identifier: GPL-2.0-only
/* Learns what each class of CPUs has, and registers a PMU for it. */
#include <linux/module.h>
#include <linux/rculist.h>
#include <linux/slab.h>

#include "arch/arm64/classes.h"

/* It only grows, and by one writer at a time: the loader, then hotplug. */
static LIST_HEAD(classes);

#define for_each_class(class) list_for_each_entry_lockless(class, &classes, node)

enum pmuctl_reason pmuctl_class_encode(const struct pmuctl_pmu *pmu,
				       const struct pmuctl_event *event,
				       enum pmuctl_target target,
				       struct pmuctl_encoding *encoding)
{
	return pmuctl_pmuv3_encode(&pmuv3_class_of(pmu)->model, event, encoding);
}

struct pmuv3_class *pmuctl_class_find(unsigned int cpu)
{
	struct pmuv3_class *class;

	for_each_class(class) {
		if (cpumask_test_cpu(cpu, &class->cpus))
			return class;
	}
	return NULL;
}

static bool name_is_taken(const char *name)
{
	struct pmuv3_class *class;

	for_each_class(class) {
		if (!strcmp(class->name, name))
			return true;
	}
	return false;
}

static void register_class(struct work_struct *work)
{
	struct pmuv3_class *class = container_of(work, struct pmuv3_class, registration);
	int err = pmuctl_pmu_register(&class->pmu);

	if (err)
		pr_err("cannot register %s: %pe\n", class->name, ERR_PTR(err));
	class->registration_error = err;
}

struct pmuv3_class *pmuctl_class_create(const struct pmuv3_method *method, const char *name,
					const struct cpumask *cpus, bool interrupts)
{
	struct pmuv3_class *class;

	for_each_class(class) {
		if (cpumask_intersects(cpus, &class->cpus))
			return ERR_PTR(-EBUSY);
	}

	class = kzalloc(sizeof(*class), GFP_KERNEL);
	if (!class)
		return ERR_PTR(-ENOMEM);
	strscpy(class->name, name, sizeof(class->name));
	for (unsigned int number = 1; name_is_taken(class->name); number++)
		scnprintf(class->name, sizeof(class->name), "%s_%u", name, number);
	cpumask_and(&class->cpus, cpus, cpu_possible_mask);
	class->pmu = (struct pmuctl_pmu){
		.version = PMUCTL_DRIVER_VERSION,
		.flags	 = PMUCTL_PMU_CORE | (interrupts ? PMUCTL_PMU_INTERRUPTS : 0),
		.name	 = class->name,
		.method	 = method->name,
		.owner	 = THIS_MODULE,
		.ops	 = &method->ops,
		.cpus	 = &class->cpus,
		.scope	 = PMUCTL_SCOPE_CPU,
	};
	INIT_WORK(&class->registration, register_class);
	list_add_tail_rcu(&class->node, &classes);
	return class;
}

struct probe {
	struct pmuv3_model model;
	bool found;
};

static void probe_here(void *data)
{
	struct probe *probe = data;

	probe->found = pmuctl_pmuv3_probe(&probe->model);
}

/* Some device trees have one PMU node for cores of several kinds. */
static bool accommodate(struct pmuv3_class *class, const struct pmuv3_model *model)
{
	if (class->state == PMUV3_CLASS_PUBLISHED)
		return pmuctl_pmuv3_includes(model, &class->model);

	if (class->state == PMUV3_CLASS_UNSEEN)
		class->model = *model;
	else
		pmuctl_pmuv3_intersect(&class->model, model);
	class->state = PMUV3_CLASS_PROBED;
	return true;
}

void pmuctl_class_admit(struct pmuv3_class *class, unsigned int cpu)
{
	struct probe probe = {};

	smp_call_function_single(cpu, probe_here, &probe, true);
	if (probe.found && accommodate(class, &probe.model)) {
		cpumask_set_cpu(cpu, &class->cpus);
		return;
	}
	cpumask_clear_cpu(cpu, &class->cpus);
	if (probe.found)
		pr_notice("CPU %u has less than the other CPUs of %s; load the module again to serve it\n",
			  cpu, class->name);
}

void pmuctl_classes_publish(void)
{
	struct pmuv3_class *class;

	for_each_class(class) {
		if (class->state != PMUV3_CLASS_PROBED)
			continue;
		pmuctl_pmuv3_describe(&class->model, &class->pmu);
		pmuctl_pmuv3_add_names(&class->model, &class->names, &class->pmu);
		class->state = PMUV3_CLASS_PUBLISHED;
		schedule_work(&class->registration);
	}
}

int pmuctl_classes_flush(void)
{
	struct pmuv3_class *class;
	int err = 0;

	for_each_class(class) {
		flush_work(&class->registration);
		err = err ?: class->registration_error;
	}
	return err;
}

void pmuctl_classes_destroy(void)
{
	struct pmuv3_class *class, *next;

	list_for_each_entry_safe(class, next, &classes, node) {
		flush_work(&class->registration);
		if (class->state == PMUV3_CLASS_PUBLISHED && !class->registration_error)
			pmuctl_pmu_unregister(&class->pmu);
		list_del(&class->node);
		kfree(class);
	}
}
