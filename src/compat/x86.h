/* SPDX-License-Identifier: GPL-2.0-only */
/* Supplies the newest kernel's names to older kernels, on x86. */
#ifndef PMUCTL_COMPAT_X86_H
#define PMUCTL_COMPAT_X86_H

#include <asm/msr.h>
#include <asm/processor.h>

#include "compat/features.h"

#ifndef HAVE_RDMSRQ
#define rdmsrq		rdmsrl
#define rdmsrq_safe	rdmsrl_safe
#define wrmsrq		wrmsrl
#define wrmsrq_safe	wrmsrl_safe
#define native_rdmsrq	__rdmsr
#define native_wrmsrq	native_wrmsrl
#endif

#endif
