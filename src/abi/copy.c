// SPDX-License-Identifier: GPL-2.0-only
#include <linux/sizes.h>
#include <linux/uaccess.h>

#include "abi/copy.h"
#include "abi/refusal.h"

#define MAX_STRUCT_SIZE		SZ_4K
#define MAX_CPU_SET_SIZE	SZ_64K

static int check_size(u32 theirs, size_t ours)
{
	if (theirs < ours)
		return -EINVAL;
	return theirs > MAX_STRUCT_SIZE ? -E2BIG : 0;
}

int pmuctl_copy_grown_argument(void *to, size_t size, size_t first_size,
			       const void __user *from)
{
	u32 their_size;

	if (get_user(their_size, (const u32 __user *)from))
		return -EFAULT;
	return check_size(their_size, first_size) ?:
	       copy_struct_from_user(to, size, from, their_size);
}

int pmuctl_copy_argument(void *to, size_t size, const void __user *from)
{
	return pmuctl_copy_grown_argument(to, size, size, from);
}

int pmuctl_copy_reply(void __user *to, const void *from, size_t size)
{
	const u32 *their_size = from;

	return copy_to_user(to, from, min(size, *their_size)) ? -EFAULT : 0;
}

int pmuctl_array_init(struct pmuctl_array *array, u64 address, u32 length,
		      u32 stride, size_t element_size)
{
	array->base = u64_to_user_ptr(address);
	array->length = length;
	array->stride = stride;
	return check_size(stride, element_size);
}

static void __user *element(const struct pmuctl_array *array, u32 index)
{
	return array->base + (size_t)index * array->stride;
}

int pmuctl_array_get(const struct pmuctl_array *array, u32 index, void *to,
		     size_t size)
{
	return copy_struct_from_user(to, size, element(array, index),
				     array->stride);
}

int pmuctl_array_put(const struct pmuctl_array *array, u32 index,
		     const void *from, size_t size)
{
	void __user *to = element(array, index);

	if (copy_to_user(to, from, size))
		return -EFAULT;
	if (array->stride > size && clear_user(to + size, array->stride - size))
		return -EFAULT;
	return 0;
}

/* Adds to cpus. An address of 0 means every CPU, even one that is offline. */
int pmuctl_copy_cpus_in(struct cpumask *cpus, u64 address, u32 size,
			struct pmuctl_refusal *refusal)
{
	const u8 __user *bytes = u64_to_user_ptr(address);

	if (size > MAX_CPU_SET_SIZE || (size && !address))
		return pmuctl_refuse(refusal, PMUCTL_REASON_MALFORMED);
	if (!address) {
		cpumask_copy(cpus, cpu_present_mask);
		return 0;
	}

	for (u32 i = 0; i < size; i++) {
		unsigned long byte, bit;

		if (get_user(byte, bytes + i))
			return -EFAULT;
		for_each_set_bit(bit, &byte, BITS_PER_BYTE) {
			unsigned int cpu = i * BITS_PER_BYTE + bit;

			if (cpu >= nr_cpu_ids || !cpu_online(cpu))
				return pmuctl_refuse_with(refusal, PMUCTL_REASON_BAD_CPU,
							  cpu);
			cpumask_set_cpu(cpu, cpus);
		}
	}
	if (cpumask_empty(cpus))
		return pmuctl_refuse(refusal, PMUCTL_REASON_NO_CPUS);
	return 0;
}

int pmuctl_copy_cpus_out(u64 address, u32 size, const struct cpumask *cpus)
{
	u8 __user *bytes = u64_to_user_ptr(address);
	u32 needed = BITS_TO_BYTES(nr_cpu_ids);

	if (size < needed || size > MAX_CPU_SET_SIZE)
		return -ERANGE;

	for (u32 i = 0; i < needed; i++) {
		u8 byte = bitmap_get_value8(cpumask_bits(cpus), i * BITS_PER_BYTE);

		if (put_user(byte, bytes + i))
			return -EFAULT;
	}
	return clear_user(bytes + needed, size - needed) ? -EFAULT : 0;
}
