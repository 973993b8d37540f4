// SPDX-License-Identifier: GPL-2.0-only
#include <asm/msr.h>

void *probe = rdmsrq_safe;
