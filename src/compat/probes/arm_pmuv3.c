// SPDX-License-Identifier: GPL-2.0-only
#include <linux/perf/arm_pmuv3.h>
