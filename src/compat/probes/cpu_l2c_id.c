// SPDX-License-Identifier: GPL-2.0-only
#include <linux/smp.h>

size_t probe = sizeof(cpu_l2c_id);
