// SPDX-License-Identifier: GPL-2.0-only
#include "spin.h"

FUNCTION static void library_work(void)
{
	SPIN_IN_FRAME(20);
}

void library_entry(void)
{
	library_work();
}

void library_nothing(void)
{
}
