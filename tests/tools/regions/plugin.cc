// SPDX-License-Identifier: GPL-2.0-only
// Regions in C++, one of which an exception ends.
#include <libpmuctl/regions.h>

extern "C" {
#include "guest/programs/regions/stage.h"
void plugin_work();
}

void plugin_work()
{
	pmuctl::region whole("whole");

	try {
		pmuctl::region thrown("thrown");

		stage_spin(1);
		throw 0;
	} catch (int) {
		stage_spin(10);
	}
}
