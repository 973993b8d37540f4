// SPDX-License-Identifier: GPL-2.0-only
// claim: a snapshot from another CPU is never torn
#include "lib/site.pml"

init {
	byte succeeded, count, time;

	count_for_a_while();
	next_cpu();
	try_snapshot(succeeded, count, time);
	forbid(succeeded && count != time)
}
