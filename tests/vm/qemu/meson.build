# SPDX-License-Identifier: GPL-2.0-only
i386_softmmu_ss.add(files('amd.c', 'counters.c', 'energy.c', 'glue.c', 'intel.c', 'models.c', 'sleep.c'))
