/* SPDX-License-Identifier: GPL-2.0-only */
/* Moves a monitor's records into a file. */
#ifndef PMUCTL_PROFILE_RINGS_H
#define PMUCTL_PROFILE_RINGS_H

#include "measure/device.h"
#include "profile/writer.h"

struct rings {
	struct pmuctl_ring **rings;
	size_t nr;
	uint64_t round_began;
};

void rings_open(struct rings *rings, const struct device *device);
/* now is in ns. */
void rings_drain(struct rings *rings, struct writer *writer, uint64_t now);
uint64_t rings_lost_sideband(const struct rings *rings);
void rings_close(struct rings *rings);

#endif
