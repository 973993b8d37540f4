// SPDX-License-Identifier: GPL-2.0-only
#include <trace/events/task.h>

static_assert(__same_type(&trace_task_newtask, void (*)(struct task_struct *, u64)));
