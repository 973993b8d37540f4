// SPDX-License-Identifier: GPL-2.0-only
/* Registers a PMU for each kind of core, and one for energy. */
#include <linux/cpu.h>
#include <linux/module.h>
#include <linux/workqueue.h>

#include "arch/arch.h"
#include "arch/x86/claim.h"
#include "arch/x86/counters.h"
#include "arch/x86/events.h"
#include "arch/x86/rapl.h"
#include "arch/x86/registers.h"
#include "arch/x86/stack.h"
#include "pmu/perf.h"

/* Changed by hotplug's callback, or with hotplug held off. */
static struct x86_class classes[3];
static unsigned int nr_classes;
static bool classifies_newcomers;

static DEFINE_MUTEX(registration_lock);
static unsigned int nr_registered;

static enum pmuctl_reason encode(const struct pmuctl_pmu *pmu, const struct pmuctl_event *event,
				 enum pmuctl_target target, struct pmuctl_encoding *encoding)
{
	const struct x86_model *model = &x86_class_of(pmu)->model;

	return model->encode(model, event, encoding);
}

static const struct pmuctl_pmu_ops core_ops = {
	.encode		= encode,
	.find_obstacle	= pmuctl_x86_find_obstacle,
	.claim		= pmuctl_x86_claim,
	.release	= pmuctl_x86_release,
	.claim_cpu	= pmuctl_x86_claim_cpu,
	.release_cpu	= pmuctl_x86_release_cpu,
	.select		= pmuctl_x86_select,
	.start		= pmuctl_x86_start,
	.stop		= pmuctl_x86_stop,
	.read		= pmuctl_x86_read,
	.write		= pmuctl_x86_write,
	.inspect	= pmuctl_x86_inspect,
	.reset		= pmuctl_x86_reset,
};

struct probe {
	struct x86_model model;
	bool found;
};

static void probe_here(void *data)
{
	static struct x86_registers unused;
	struct probe *probe = data;

	probe->found = pmuctl_x86_probe(&probe->model) && pmuctl_x86_save(&probe->model, &unused);
}

/* Only a write can tell, and perf may be counting. But perf has tried one at boot. */
static int ask_perf_for_counters(unsigned int cpu)
{
	struct perf_event *event = pmuctl_perf_probe(cpu);

	if (IS_ERR(event))
		return PTR_ERR(event) == -EBUSY ? 0 : PTR_ERR(event);
	perf_event_release_kernel(event);
	return 0;
}

static void describe(struct x86_class *class, const struct x86_model *model)
{
	class->model = *model;
	class->pmu = (struct pmuctl_pmu){
		.version	= PMUCTL_DRIVER_VERSION,
		.flags		= PMUCTL_PMU_CORE | PMUCTL_PMU_INTERRUPTS,
		.name		= model->name,
		.method		= model->lease_counter ? "reservation and lease" : "reservation",
		.owner		= THIS_MODULE,
		.ops		= &core_ops,
		.cpus		= &class->cpus,
		.scope		= PMUCTL_SCOPE_CPU,
		.general	= x86_usable_counters(model) & X86_GENERAL,
		.fixed		= x86_usable_counters(model) & ~X86_GENERAL,
		.general_width	= model->general_width,
		.fixed_width	= model->fixed_width,
	};
	pmuctl_x86_add_names(model, &class->names, &class->pmu);
	pmuctl_x86_wire(class);
}

/* It is no error that a CPU cannot be served, but it is one that we cannot find out. */
static int classify_cpu(unsigned int cpu)
{
	struct x86_class *class = classes;
	struct probe probe = {};

	smp_call_function_single(cpu, probe_here, &probe, true);
	if (!probe.found)
		return 0;

	while (class < classes + nr_classes && strcmp(class->model.name, probe.model.name))
		class++;
	if (class == classes + nr_classes) {
		int err = probe.model.is_assumed ? ask_perf_for_counters(cpu) : 0;

		if (err || nr_classes == ARRAY_SIZE(classes))
			return err == -ENOMEM ? err : 0;
		describe(&classes[nr_classes++], &probe.model);
	}

	if (x86_is_same_core(&class->model, &probe.model))
		cpumask_set_cpu(cpu, &class->cpus);
	else
		pr_notice("CPU %u is unlike the other CPUs of %s, and is not served\n", cpu,
			  class->model.name);
	return 0;
}

static int find_classes(void)
{
	unsigned int cpu;
	int err = 0;

	/* Xen's paravirtual guests get no NMI for an overflow. */
	if (!boot_cpu_has(X86_FEATURE_APIC) || boot_cpu_has(X86_FEATURE_XENPV))
		return 0;

	cpus_read_lock();
	for_each_online_cpu(cpu)
		err = err ?: classify_cpu(cpu);
	/* On a hybrid, there is no telling what the others are until they come. */
	classifies_newcomers = boot_cpu_has(X86_FEATURE_HYBRID_CPU);
	if (nr_classes == 1 && !classifies_newcomers) {
		for_each_cpu_andnot(cpu, cpu_possible_mask, cpu_online_mask)
			cpumask_set_cpu(cpu, &classes->cpus);
	}
	cpus_read_unlock();
	return err;
}

static int register_new_classes(void)
{
	unsigned int nr;

	/* The registry's lock comes before hotplug's, so that cannot be kept. */
	cpus_read_lock();
	nr = nr_classes;
	cpus_read_unlock();

	guard(mutex)(&registration_lock);
	for (; nr_registered < nr; nr_registered++) {
		int err = pmuctl_pmu_register(&classes[nr_registered].pmu);

		if (err)
			return err;
	}
	return 0;
}

/* After a failure, the next CPU to come online brings another try. */
static void register_late(struct work_struct *unused)
{
	int err = register_new_classes();

	if (err)
		pr_notice("cannot register a new kind of core: %pe\n", ERR_PTR(err));
}

static DECLARE_WORK(late_registration, register_late);

void pmuctl_arch_add_cpu(unsigned int cpu)
{
	if (!classifies_newcomers)
		return;
	classify_cpu(cpu);
	schedule_work(&late_registration);
}

static void remove_classes(void)
{
	cpus_read_lock();
	classifies_newcomers = false;
	cpus_read_unlock();
	cancel_work_sync(&late_registration);

	while (nr_registered)
		pmuctl_pmu_unregister(&classes[--nr_registered].pmu);
	pmuctl_x86_claim_exit();
}

int pmuctl_arch_init(void)
{
	int err = pmuctl_x86_claim_init();

	if (err)
		return err;
	pmuctl_x86_stack_init();
	err = find_classes() ?: register_new_classes() ?: pmuctl_rapl_init();
	if (err)
		remove_classes();
	return err;
}

void pmuctl_arch_exit(void)
{
	pmuctl_rapl_exit();
	remove_classes();
}
