/* SPDX-License-Identifier: GPL-2.0-only */
/* Moves the ABI's extensible structures, arrays and CPU sets in and out. */
#ifndef PMUCTL_COPY_H
#define PMUCTL_COPY_H

#include <linux/cpumask.h>
#include <linux/uaccess.h>

#include <uapi/pmuctl.h>

/* An array in the caller's memory. */
struct pmuctl_array {
	void __user *base;
	u32 length;
	u32 stride;
};

int pmuctl_copy_resized(void *to, size_t size, size_t least_size, const void __user *from,
			u32 their_size);

/* A constant size spares the copy its checks. */
static __always_inline int pmuctl_copy_sized(void *to, size_t size, size_t least_size,
					     const void __user *from)
{
	u32 their_size;

	if (get_user(their_size, (const u32 __user *)from))
		return -EFAULT;
	if (unlikely(their_size != size))
		return pmuctl_copy_resized(to, size, least_size, from, their_size);
	return copy_from_user(to, from, size) ? -EFAULT : 0;
}

/* The caller's must reach to last_needed. That stays as it is when the structure grows. */
#define pmuctl_copy_argument(to, last_needed, from) \
	pmuctl_copy_sized(to, sizeof(*(to)), offsetofend(typeof(*(to)), last_needed), from)

/* Copies an argument back, as far as the caller has room. */
int pmuctl_copy_reply(void __user *to, const void *from, size_t size);
int pmuctl_array_init(struct pmuctl_array *array, u64 address, u32 length,
		      u32 stride, size_t least_size);

static inline void __user *pmuctl_array_at(const struct pmuctl_array *array, u32 index)
{
	return array->base + (size_t)index * array->stride;
}

static __always_inline int pmuctl_array_get(const struct pmuctl_array *array, u32 index, void *to,
					    size_t size)
{
	if (unlikely(array->stride != size))
		return pmuctl_copy_resized(to, size, 0, pmuctl_array_at(array, index),
					   array->stride);
	return copy_from_user(to, pmuctl_array_at(array, index), size) ? -EFAULT : 0;
}

/* Puts nr elements of that size. */
int pmuctl_array_put(const struct pmuctl_array *array, u32 index, const void *from, u32 nr,
		     size_t size);
int pmuctl_copy_cpus_in(struct cpumask *cpus, u64 address, u32 size,
			struct pmuctl_refusal *refusal);
const struct cpumask *pmuctl_copy_selection(struct cpumask *room, u64 address, u32 size,
					    const struct cpumask *choices);
int pmuctl_copy_cpus_out(u64 address, u32 size, const struct cpumask *cpus);

#endif
