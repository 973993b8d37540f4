# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# shellcheck disable=SC2016 # most commands here are for an inner shell
# The flight recorder.
# guest: --icount

# shellcheck source=tests/guest/recordings.sh
. "$HERE/recordings.sh"

# fly OPTION...: with room for 32 KiB of samples, which are 56 bytes each.
fly() {
	use_own_cache
	expect_status 0 pmuctl record --overwrite -m 32K -e cycles:u -c 100000 "$@"
}

DUMP='kill -s USR2 $PPID; until ls perf.data.2* >/dev/null 2>&1; do sleep 0.2; done'

test_a_dump_has_the_latest_samples_and_the_recording_goes_on() {
	fly --switch-output=signal -- \
		sh -c "guise_bare spin 30; guise_old spin 30; $DUMP; guise_new spin 30; exit 0"
	expect_text '^pmuctl: dumped [0-9]+ samples to perf.data.20[0-9]{14}$' err
	written=$(number_before samples)
	expect_near "$written" $((32768 / 56)) 10
	expect_report
	expect_text "^# Samples: $written " out
	expect_share spin_new 100
	expect_report -i perf.data.2*
	expect_share spin_old 100
	expect_perf_share spin_old 100 -i perf.data.2*
}

test_old_sideband_names_a_program_that_is_gone() {
	place old program
	fly -- sh -c './program renamed 200; sleep 2; rm program'
	expect_report
	expect_text '^ *(9[5-9]|100)\.[0-9]+% .* after +program +\[\.\] spin_old' out
}

test_a_jit_in_a_container_that_is_gone() {
	fly -- sh -c 'unshare --mount --pid --fork sh -c "cd /; mount -t tmpfs tmpfs /tmp
		cp $(command -v guise_old) /tmp/program; exec /tmp/program jit 200"; sleep 2'
	expect_report
	expect_share made_of_spin_old 100
}

test_a_dump_of_all_cpus_has_chains_and_the_kernel() {
	use_own_cache
	place old program
	./program spin 999999 &
	await grep -q program /proc/$!/maps
	expect_status 0 pmuctl record --overwrite -a --call-graph dwarf,2048 -m 1M -F 1000 -- \
		sh -c "sleep 1; kill $!; rm program; work faults 8000; guise_new spin 5; $DUMP"
	pmuctl report -i perf.data.2* --folded >stacks
	expect_text '^program;_start;.*;main;spin_old [0-9]+$' stacks
	expect_text '^guise_new;_start;.*;main;spin_new [0-9]+$' stacks
	expect_text '^work;_start;.*;faults;.*;handle_mm_fault' stacks
}

test_nothing_is_written_meanwhile() {
	fly -- sh -c 'guise_old spin 30; sleep 1; ls -A >/tmp/listing'
	expect "$(xargs </tmp/listing)" = 'err out'
	expect_error 125 'cannot write no/file' pmuctl record --overwrite -o no/file -- touch ran
	test ! -e ran
}

test_a_dump_that_fails_does_not_end_the_recording() {
	mkdir place
	use_own_cache
	expect_status 125 pmuctl record --overwrite -e cycles:u -o place/data -- \
		sh -c 'rmdir place; kill -s USR2 $PPID; sleep 1; mkdir place; guise_old spin 20'
	expect_text 'cannot write place/data.20' err
	expect_report -i place/data
	expect_share spin_old 100
}

test_the_signal_costs_an_ordinary_recording_nothing() {
	expect_status 0 pmuctl record -e cycles:u -- sh -c 'kill -s USR2 $PPID; guise_old spin 20'
	expect_text 'SIGUSR2 does nothing without --overwrite' err
	expect_report
	expect_share spin_old 100
}
