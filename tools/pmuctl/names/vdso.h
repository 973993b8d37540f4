/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_NAMES_VDSO_H
#define PMUCTL_NAMES_VDSO_H

/* A copy of this process's own vDSO as a file, to close; or -1. */
int vdso_open_ours(void);

#endif
