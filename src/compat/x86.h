/* SPDX-License-Identifier: GPL-2.0-only */
/* Supplies the newest kernel's names to older kernels, on x86. */
#ifndef PMUCTL_COMPAT_X86_H
#define PMUCTL_COMPAT_X86_H

#include <linux/mmu_context.h>
#include <linux/topology.h>

#include <asm/msr.h>
#include <asm/processor.h>

#include "compat/features.h"

#ifdef HAVE_CPUID_API
#include <asm/cpuid/api.h>
#endif

#ifndef HAVE_PLAIN_LEAVE_MM
#undef leave_mm
#define leave_mm()	leave_mm(smp_processor_id())
#endif

#ifndef HAVE_DIES_PER_PACKAGE
#define topology_max_dies_per_package	topology_max_die_per_package
#endif

#ifndef HAVE_RDMSRQ
#define rdmsrq		rdmsrl
#define rdmsrq_safe	rdmsrl_safe
#define wrmsrq		wrmsrl
#define wrmsrq_safe	wrmsrl_safe
#define native_rdmsrq	__rdmsr
#define native_wrmsrq	native_wrmsrl
#endif

#endif
