// SPDX-License-Identifier: GPL-2.0-only
#include <linux/mmu_context.h>

static_assert(__same_type(&leave_mm, void (*)(void)));
