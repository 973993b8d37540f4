/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PMUCTL_DEVICE_H
#define PMUCTL_DEVICE_H

int pmuctl_device_init(void);
void pmuctl_device_exit(void);

#endif
