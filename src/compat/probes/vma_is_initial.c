// SPDX-License-Identifier: GPL-2.0-only
#include <linux/mm.h>

void *probe = vma_is_initial_heap;
