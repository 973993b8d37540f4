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

int pmuctl_copy_resized(void *to, size_t size, size_t least_size, const void __user *from,
			u32 their_size)
{
	return check_size(their_size, least_size) ?:
	       copy_struct_from_user(to, size, from, their_size);
}

int pmuctl_copy_reply(void __user *to, const void *from, size_t size)
{
	const u32 *their_size = from;

	return copy_to_user(to, from, min(size, *their_size)) ? -EFAULT : 0;
}

int pmuctl_array_init(struct pmuctl_array *array, u64 address, u32 length,
		      u32 stride, size_t least_size)
{
	array->base = u64_to_user_ptr(address);
	array->length = length;
	array->stride = stride;
	return check_size(stride, least_size);
}

int pmuctl_array_put(const struct pmuctl_array *array, u32 index, const void *from, u32 nr,
		     size_t size)
{
	for (u32 i = 0; i < nr; i++) {
		void __user *to = pmuctl_array_at(array, index + i);

		if (copy_to_user(to, from + i * size, min(size, array->stride)))
			return -EFAULT;
		if (array->stride > size && clear_user(to + size, array->stride - size))
			return -EFAULT;
	}
	return 0;
}

/* Sets beyond to the first CPU that this kernel cannot have, if there is one. */
static int copy_set(struct cpumask *cpus, u64 address, u32 size, unsigned int *beyond)
{
	const u8 __user *bytes = u64_to_user_ptr(address);

	cpumask_clear(cpus);
	for (u32 done = 0; done < size; done += sizeof(u64)) {
		__le64 word = 0;

		if (copy_from_user(&word, bytes + done, min(sizeof(word), size - done)))
			return -EFAULT;
		for (u64 bits = le64_to_cpu(word); bits; bits &= bits - 1) {
			unsigned int cpu = done * BITS_PER_BYTE + __ffs64(bits);

			if (cpu >= nr_cpu_ids) {
				*beyond = cpu;
				return 0;
			}
			__cpumask_set_cpu(cpu, cpus);
		}
	}
	return 0;
}

static bool set_is_malformed(u64 address, u32 size)
{
	return size > MAX_CPU_SET_SIZE || (size && !address);
}

/* An address of 0 means every CPU, even one that is offline. */
int pmuctl_copy_cpus_in(struct cpumask *cpus, u64 address, u32 size,
			struct pmuctl_refusal *refusal)
{
	unsigned int cpu, beyond = 0;
	int err;

	if (set_is_malformed(address, size))
		return pmuctl_refuse(refusal, PMUCTL_REASON_MALFORMED);
	if (!address) {
		cpumask_copy(cpus, cpu_present_mask);
		return 0;
	}

	err = copy_set(cpus, address, size, &beyond);
	if (err)
		return err;
	for_each_cpu_andnot(cpu, cpus, cpu_online_mask)
		return pmuctl_refuse_with(refusal, PMUCTL_REASON_BAD_CPU, cpu);
	if (beyond)
		return pmuctl_refuse_with(refusal, PMUCTL_REASON_BAD_CPU, beyond);
	return cpumask_empty(cpus) ? pmuctl_refuse(refusal, PMUCTL_REASON_NO_CPUS) : 0;
}

/* Those of choices that the caller names, or an error. */
const struct cpumask *pmuctl_copy_selection(struct cpumask *room, u64 address, u32 size,
					    const struct cpumask *choices)
{
	unsigned int ignored;
	int err;

	if (set_is_malformed(address, size))
		return ERR_PTR(-EINVAL);
	err = copy_set(room, address, size, &ignored);
	if (err)
		return ERR_PTR(err);
	return cpumask_and(room, room, choices) ? room : ERR_PTR(-ENXIO);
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
