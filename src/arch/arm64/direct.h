/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_ARM64_DIRECT_H
#define PMUCTL_ARM64_DIRECT_H

void pmuctl_user_access_init(void);

#endif
