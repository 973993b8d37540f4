// SPDX-License-Identifier: GPL-2.0-only
// claim: a STOP that sends no IPI leaves final counts
#include "lib/site.pml"

// in src/count/control.c pmuctl_control_stop
//	set_started(monitor, cpus, false);
//	announce(monitor, monitor->changed, &stop);
// in src/count/site.c pmuctl_site_depart
//	deactivate(site, now);
//	leave(site);
// in src/count/site.c leave
//	smp_store_release(&site->present, false);
init {
	byte started, sends_ipi, count;

	memory[STARTED] = true;
	arrive(started);
	if
	:: started -> count_for_a_while()
	:: else
	fi;
	store(PRESENT, false, RELEASE(release_of_present));

	next_cpu();
	announce(false, sends_ipi);
	/* As for the ledger, which is read with no regard to the sequence. */
	load(count, COUNT, 1, RELAXED);
	forbid(!sends_ipi && count != started)
}
