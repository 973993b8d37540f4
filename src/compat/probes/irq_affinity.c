// SPDX-License-Identifier: GPL-2.0-only
#include <linux/interrupt.h>

void *probe = request_percpu_irq_affinity;
