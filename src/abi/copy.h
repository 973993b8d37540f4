/* SPDX-License-Identifier: GPL-2.0-only */
/* Moves the ABI's extensible structures, arrays and CPU sets in and out. */
#ifndef PMUCTL_COPY_H
#define PMUCTL_COPY_H

#include <linux/cpumask.h>

#include <uapi/pmuctl.h>

/* An array in the caller's memory. */
struct pmuctl_array {
	void __user *base;
	u32 length;
	u32 stride;
};

int pmuctl_copy_argument(void *to, size_t size, const void __user *from);
/* For one that once had only first_size bytes. */
int pmuctl_copy_grown_argument(void *to, size_t size, size_t first_size,
			       const void __user *from);
/* Copies an argument back, as far as the caller has room. */
int pmuctl_copy_reply(void __user *to, const void *from, size_t size);
int pmuctl_array_init(struct pmuctl_array *array, u64 address, u32 length,
		      u32 stride, size_t least_size);
int pmuctl_array_get(const struct pmuctl_array *array, u32 index, void *to,
		     size_t size);
int pmuctl_array_put(const struct pmuctl_array *array, u32 index,
		     const void *from, size_t size);
int pmuctl_copy_cpus_in(struct cpumask *cpus, u64 address, u32 size,
			struct pmuctl_refusal *refusal);
int pmuctl_copy_selection(struct cpumask *cpus, u64 address, u32 size,
			  const struct cpumask *choices);
int pmuctl_copy_cpus_out(u64 address, u32 size, const struct cpumask *cpus);

#endif
