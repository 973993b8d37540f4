// SPDX-License-Identifier: GPL-2.0-only
#include <linux/build_bug.h>
#include <linux/sched/user.h>
#include <linux/stddef.h>

static_assert(sizeof_field(struct user_struct, locked_vm));
