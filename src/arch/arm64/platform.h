/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_ARM64_PLATFORM_H
#define PMUCTL_ARM64_PLATFORM_H

/* Creates a class for each PMU node that has no driver. Finding none is no error. */
int pmuctl_platform_init(void);
/* Also for an init that failed. */
void pmuctl_platform_exit(void);

#endif
