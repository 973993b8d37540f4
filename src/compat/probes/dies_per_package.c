// SPDX-License-Identifier: GPL-2.0-only
#include <linux/topology.h>

void *probe = topology_max_dies_per_package;
