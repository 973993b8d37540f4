/* SPDX-License-Identifier: MIT */
#ifndef LIBPMUCTL_VALUE_H
#define LIBPMUCTL_VALUE_H

#include <string.h>

#include "libpmuctl.h"

#define LEAST_VALUE_SIZE offsetof(struct pmuctl_value, estimate)
/* Of the calls that take no size, or that need the estimate. It stays if the structure grows. */
#define FIRST_VALUE_SIZE (LEAST_VALUE_SIZE + sizeof(uint64_t))

static inline uint64_t pmuctl_growth(uint64_t later, uint64_t earlier)
{
	return later > earlier ? later - earlier : 0;
}

/* These two are for arrays whose elements may be of an older or a newer size. */
static inline const struct pmuctl_value *pmuctl_value_at(const void *values, size_t index,
							 uint32_t size)
{
	return (const void *)((const char *)values + index * size);
}

static inline void pmuctl_value_put(void *values, size_t index, uint32_t size,
				    const struct pmuctl_value *value)
{
	char *element = (char *)values + index * size;

	if (size == sizeof(*value)) {
		memcpy(element, value, sizeof(*value));
		return;
	}
	memset(element, 0, size);
	memcpy(element, value, size < sizeof(*value) ? size : sizeof(*value));
}

uint64_t pmuctl_value_scale(uint64_t count, uint64_t time, uint64_t time_counted);

#endif
