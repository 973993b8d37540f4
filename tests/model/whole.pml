// SPDX-License-Identifier: GPL-2.0-only
// claim: a record is whole when head shows it
#include "lib/ring.pml"

init {
	bool unwritten, overwritten;

	go_round(unwritten, overwritten);
	forbid(unwritten)
}
