// SPDX-License-Identifier: GPL-2.0-only
#include <linux/sched/exec_state.h>
