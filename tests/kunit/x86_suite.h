/* SPDX-License-Identifier: GPL-2.0-only */
/* For a suite that defines DECODE, and has its CPUs' facts in cpus[]. */
#ifndef PMUCTL_KUNIT_X86_SUITE_H
#define PMUCTL_KUNIT_X86_SUITE_H

#include "arch/arch.h"
#include "arch/x86/model.h"
#include "suite.h"

#define GENERIC(name)	((struct pmuctl_event){ .config = PERF_COUNT_HW_##name })
#define CACHE(...)	((struct pmuctl_event){ PMUCTL_TYPE_CACHE, .config = \
						PMUCTL_CACHE_CONFIG(__VA_ARGS__) })
#define RAW(...)	((struct pmuctl_event){ PMUCTL_TYPE_RAW, .config = __VA_ARGS__ })

static struct x86_model model;
static struct pmuctl_encoding encoding;

static enum pmuctl_reason encode(struct x86_facts facts, struct pmuctl_event event)
{
	encoding = (struct pmuctl_encoding){};
	if (!DECODE(&facts, &model))
		return PMUCTL_REASON_NO_PMU;
	return model.encode(&model, &event, &encoding);
}

/* 0x530000 is both modes, the interrupt and the enable bit. */
#define EXPECT_CODE(cpu, event, code, where) do {			\
	KUNIT_EXPECT_EQ(test, encode(cpus[cpu].facts, event), 0);	\
	KUNIT_EXPECT_EQ(test, encoding.config, 0x530000 | (code));	\
	KUNIT_EXPECT_EQ(test, encoding.counters, where);		\
} while (0)

#define EXPECT_REFUSED(facts, event, why) \
	KUNIT_EXPECT_EQ(test, encode(facts, event), PMUCTL_REASON_##why)

#endif
