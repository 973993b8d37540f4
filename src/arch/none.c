// SPDX-License-Identifier: GPL-2.0-only
/* Without a hardware driver, the software PMU is the only one. */
#include "arch/arch.h"

int pmuctl_arch_init(void)
{
	return 0;
}

void pmuctl_arch_exit(void)
{
}

void pmuctl_arch_add_cpu(unsigned int cpu)
{
}
