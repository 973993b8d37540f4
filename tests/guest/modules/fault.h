/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef FAULT_H
#define FAULT_H

#include <linux/export.h>
#include <linux/types.h>

enum fault_resource {
	UNCOUNTED,		/* it is given back by inline code, or with something else */
	HEAP, PERCPU, CPUMASKS, PAGES, MAPPINGS, WORKQUEUES, FILES, MODULES, REGISTRATIONS,
	HOOKS, PERF_EVENTS, RESERVATIONS, INTERRUPTS,
	NR_RESOURCES
};

/* How a function says that it has failed. */
enum fault_sign { BY_NULL, BY_FALSE, BY_ERRNO, BY_ERR_PTR };

struct fault_call {
	const char *name;
	/* Both architectures pass six words in registers, and no function here has more. */
	long (*real)(long a, long b, long c, long d, long e, long f);
	enum fault_resource resource;
	enum fault_sign sign;
};

long fault_take(const struct fault_call *call, const long *words);
long fault_free(const struct fault_call *call, const long *words);
long fault_release(const struct fault_call *call, const long *words);

/* The real function is weak, since some architectures and configurations lack it. */
#define STAND_IN(function, act, ...)							\
	__weak long real_##function(long a, long b, long c, long d, long e, long f)	\
		__asm__(#function);							\
	long faulty_##function(long a, long b, long c, long d, long e, long f);		\
	long faulty_##function(long a, long b, long c, long d, long e, long f)		\
	{										\
		static const struct fault_call call = {					\
			#function, real_##function, __VA_ARGS__				\
		};									\
		const long words[] = { a, b, c, d, e, f };				\
											\
		return act(&call, words);						\
	}										\
	EXPORT_SYMBOL_GPL(faulty_##function)

#define TAKES(resource, function, sign)	STAND_IN(function, fault_take, resource, sign)
/* One that frees ignores a null or error pointer. One that releases always has its effect. */
#define FREES(resource, function)	STAND_IN(function, fault_free, resource)
#define RELEASES(resource, function)	STAND_IN(function, fault_release, resource)

#endif
