// SPDX-License-Identifier: GPL-2.0-only
#include <linux/syscore_ops.h>

void *probe = register_syscore;
