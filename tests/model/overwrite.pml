// SPDX-License-Identifier: GPL-2.0-only
// claim: the producer never overwrites what is still being read
#include "lib/ring.pml"

init {
	bool unwritten, overwritten;

	go_round(unwritten, overwritten);
	forbid(overwritten)
}
