/* SPDX-License-Identifier: GPL-2.0-only */
/* Supplies the newest kernel's names to older kernels, on arm64. */
#ifndef PMUCTL_COMPAT_ARM64_H
#define PMUCTL_COMPAT_ARM64_H

#include <linux/bitfield.h>
#include <linux/perf_event.h>

#include <asm/pointer_auth.h>
#include <asm/sysreg.h>

#include "compat/features.h"

#ifndef HAVE_STRIP_USER_PAC
#define ptrauth_strip_user_insn_pac	ptrauth_strip_insn_pac
#endif

#ifdef HAVE_ARM_PMUV3
#include <linux/perf/arm_pmuv3.h>
#else

#define ARMV8_PMU_PMCR_N	GENMASK(15, 11)

#define read_pmccfiltr()	read_sysreg(pmccfiltr_el0)
#define read_pmccntr()		read_sysreg(pmccntr_el0)
#define read_pmceid0()		read_sysreg(pmceid0_el0)
#define read_pmceid1()		read_sysreg(pmceid1_el0)
#define read_pmcr()		read_sysreg(pmcr_el0)
#define read_pmovsclr()		read_sysreg(pmovsclr_el0)
#define write_pmccfiltr(value)	write_sysreg(value, pmccfiltr_el0)
#define write_pmccntr(value)	write_sysreg(value, pmccntr_el0)
#define write_pmcntenclr(value)	write_sysreg(value, pmcntenclr_el0)
#define write_pmcntenset(value)	write_sysreg(value, pmcntenset_el0)
#define write_pmcr(value)	write_sysreg(value, pmcr_el0)
#define write_pmintenclr(value)	write_sysreg(value, pmintenclr_el1)
#define write_pmintenset(value)	write_sysreg(value, pmintenset_el1)
#define write_pmovsclr(value)	write_sysreg(value, pmovsclr_el0)
#define write_pmuserenr(value)	write_sysreg(value, pmuserenr_el0)

/* A register's number is a part of the instruction. An NMI would upset PMSELR. */
#define PMUCTL_EVENT_COUNTERS(f, name)							\
	f(name, 0) f(name, 1) f(name, 2) f(name, 3) f(name, 4) f(name, 5) f(name, 6)	\
	f(name, 7) f(name, 8) f(name, 9) f(name, 10) f(name, 11) f(name, 12) f(name, 13) \
	f(name, 14) f(name, 15) f(name, 16) f(name, 17) f(name, 18) f(name, 19)		\
	f(name, 20) f(name, 21) f(name, 22) f(name, 23) f(name, 24) f(name, 25)		\
	f(name, 26) f(name, 27) f(name, 28) f(name, 29) f(name, 30)
#define PMUCTL_READ_CASE(name, n)	case n: { value = read_sysreg(name##n##_el0); break; }
#define PMUCTL_WRITE_CASE(name, n)	case n: { write_sysreg(value, name##n##_el0); break; }

#define PMUCTL_DEFINE_ACCESSORS(name)						\
	static inline unsigned long read_##name##n(unsigned int counter)	\
	{									\
		u64 value = 0;							\
										\
		switch (counter) {						\
		PMUCTL_EVENT_COUNTERS(PMUCTL_READ_CASE, name)			\
		}								\
		return value;							\
	}									\
										\
	static inline void write_##name##n(unsigned int counter, u64 value)	\
	{									\
		switch (counter) {						\
		PMUCTL_EVENT_COUNTERS(PMUCTL_WRITE_CASE, name)			\
		}								\
	}

PMUCTL_DEFINE_ACCESSORS(pmevcntr)
PMUCTL_DEFINE_ACCESSORS(pmevtyper)

static inline u32 read_pmuver(void)
{
	return FIELD_GET(GENMASK_ULL(11, 8), read_sysreg(id_aa64dfr0_el1));
}

/* 15 stands for a PMU of the maker's own design. */
static inline bool pmuv3_implemented(u32 version)
{
	return version && version != 15;
}

static inline bool is_pmuv3p5(u32 version)
{
	return version >= ID_AA64DFR0_EL1_PMUVer_V3P5;
}

#endif

#ifndef HAVE_PMUV3_ICNTR
#define ARMV8_PMU_INSTR_IDX	32

static inline bool pmuv3_has_icntr(void)
{
	return read_sysreg(id_aa64dfr1_el1) & GENMASK_ULL(39, 36);
}
#endif

#endif
