/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_ARM64_CLASSES_H
#define PMUCTL_ARM64_CLASSES_H

#include <linux/workqueue.h>

#include "arch/arm64/pmuv3.h"

/*
 * The CPUs of one PMU that firmware describes. A class lasts until the module
 * goes. Its CPUs and its model change only with hotplug held off.
 */
struct pmuv3_class {
	struct list_head node;
	struct pmuctl_pmu pmu;
	char name[PMUCTL_NAME_SIZE];
	struct cpumask cpus;
	struct pmuv3_model model;
	struct pmuv3_names names;
	enum {
		PMUV3_CLASS_UNSEEN,	/* none of its CPUs has been online */
		PMUV3_CLASS_PROBED,	/* each further CPU narrows the model */
		PMUV3_CLASS_PUBLISHED,	/* each further CPU must have all of it */
	} state;
	struct work_struct registration;
	int registration_error;
	void *method_data;
};

/* A way to come by the registers and the interrupt. */
struct pmuv3_method {
	const char *name;
	struct pmuctl_pmu_ops ops;
};

/* The operations that do not depend on the method. */
#define PMUV3_COMMON_OPS				\
	.encode		= pmuctl_class_encode,		\
	.select		= pmuctl_pmuv3_select,		\
	.start		= pmuctl_pmuv3_start,		\
	.stop		= pmuctl_pmuv3_stop,		\
	.read		= pmuctl_pmuv3_read,		\
	.write		= pmuctl_pmuv3_write,		\
	.inspect	= pmuctl_pmuv3_inspect,		\
	.reset		= pmuctl_pmuv3_reset

static inline struct pmuv3_class *pmuv3_class_of(const struct pmuctl_pmu *pmu)
{
	return container_of(pmu, struct pmuv3_class, pmu);
}

enum pmuctl_reason pmuctl_class_encode(const struct pmuctl_pmu *pmu,
				       const struct pmuctl_event *event,
				       enum pmuctl_target target,
				       struct pmuctl_encoding *encoding);

/* A name that is taken gets a number. Gives -EBUSY if one of the CPUs has a class. */
struct pmuv3_class *pmuctl_class_create(const struct pmuv3_method *method, const char *name,
					const struct cpumask *cpus, bool interrupts);
struct pmuv3_class *pmuctl_class_find(unsigned int cpu);
/* An online CPU stays in the class, or joins it, only if its PMU will do. */
void pmuctl_class_admit(struct pmuv3_class *class, unsigned int cpu);

/* Has a worker register those that are newly probed, since hotplug is held off. */
void pmuctl_classes_publish(void);
/* Waits for the worker, and returns its first error. */
int pmuctl_classes_flush(void);
void pmuctl_classes_destroy(void);

#endif
