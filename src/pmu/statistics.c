// SPDX-License-Identifier: GPL-2.0-only
#include <linux/debugfs.h>
#include <linux/seq_file.h>

#include "pmu/registry.h"
#include "schedule/bank.h"

DEFINE_PER_CPU(struct pmuctl_cpu_statistics, pmuctl_cpu_statistics);

static struct dentry *directory;

void pmuctl_report_stray(void)
{
	__this_cpu_inc(pmuctl_cpu_statistics.strays);
}
EXPORT_SYMBOL_GPL(pmuctl_report_stray);

static int cpus_show(struct seq_file *file, void *unused)
{
	unsigned int cpu;

	seq_puts(file, "cpu ipis strays\n");
	for_each_present_cpu(cpu) {
		const struct pmuctl_cpu_statistics *its = per_cpu_ptr(&pmuctl_cpu_statistics, cpu);

		seq_printf(file, "%u %llu %llu\n", cpu, READ_ONCE(its->ipis),
			   READ_ONCE(its->strays));
	}
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(cpus);

static void show_bank(struct seq_file *file, unsigned int cpu, const struct pmuctl_bank *bank)
{
	const struct pmuctl_pmu_statistics *its = &bank->statistics;

	seq_printf(file, "%u %s %llu %llu %llu %llu\n", cpu, bank->pmu->name,
		   READ_ONCE(its->calls), READ_ONCE(its->reschedules),
		   READ_ONCE(its->rotations), READ_ONCE(its->overflows));
}

static int pmus_show(struct seq_file *file, void *unused)
{
	struct pmuctl_pmu *pmu;
	unsigned int cpu;

	seq_puts(file, "cpu pmu calls reschedules rotations overflows\n");
	guard(mutex)(&pmuctl_registry_lock);
	pmuctl_for_each_pmu(pmu) {
		for_each_cpu_and(cpu, pmu->cpus, cpu_present_mask)
			show_bank(file, cpu, per_cpu_ptr(pmu->core.banks, cpu));
	}
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(pmus);

int pmuctl_statistics_init(void)
{
	directory = debugfs_create_dir(KBUILD_MODNAME, NULL);
	debugfs_create_file("cpus", 0400, directory, NULL, &cpus_fops);
	debugfs_create_file("pmus", 0400, directory, NULL, &pmus_fops);
	return 0;
}

void pmuctl_statistics_exit(void)
{
	debugfs_remove(directory);
}
