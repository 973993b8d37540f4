# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Counting, sampling and giving back, on every emulated x86 PMU that counts.
# guest: --icount --machine intel
# guest: --icount --machine amd
# guest: --icount --machine intel-v1
# guest: --icount --machine intel-v2 --append mitigations=auto
# guest: --icount --machine intel-v3
# guest: --icount --machine intel-v6
# guest: --machine intel-hybrid --cpus 4 --packages 2
# guest: --icount --machine amd-core
# guest: --icount --machine amd-legacy
# guest: --icount --machine hygon

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS='test_perf test_nmi'

# The tests' registers are those of the first CPU.
read -r this_shell _ </proc/self/stat
taskset -p 1 "$this_shell" >/dev/null

test_info_describes_the_model() {
	pmuctl stat -o /dev/null -- true
	expect_status 0 pmuctl info
	expect_text "$INVENTORY" out
	expect_text "held by +$METHOD," out
}

# Past 2^31, which is the most that some counters can be set to.
test_a_long_count_is_exact() {
	expect "$(longer_by pmuctl instructions:u 35000000)" -eq $((64 * 35000000))
}

test_each_event_has_its_own_rate() {
	echo 3 >"$POKE/cpi"
	cycles=$(longer_by pmuctl cycles:u 1000)
	echo 1 >"$POKE/cpi"
	expect "$cycles" -eq $((3 * 64000))
	expect "$(longer_by pmuctl branches:u 1000)" -eq 1000
}

test_samples_come_at_the_period() {
	expect_status 0 pmuctl record -e cycles:u,branches:u -c 64000 -- loop 640100
	expect_text 'wrote 650 samples' err
	pmuctl report >ours
	expect_text "^# Samples: 640 of event 'cycles:u'" ours
}

test_registers_are_left_as_found() {
	expect_perf_to_work
	for lvtpc in 10400 400; do
		echo $lvtpc >"$POKE/lvtpc"
		found=$(cat "$POKE/registers")
		expect_status 0 pmuctl record -c 50000 -e cycles,branches -- cat "$POKE/registers"
		expect "$(cat out)" != "$found"
		expect "$(cat "$POKE/registers")" = "$found"
	done
	expect_perf_to_work
}

test_the_first_run_parks_the_watchdog() {
	echo 1 >"$WATCHDOG"
	expect_status 0 pmuctl stat -e cycles -- cat "$WATCHDOG"
	expect_text 'parked the NMI watchdog' err
	expect "$(cat out "$WATCHDOG" "$POKE/counting" | xargs)" = '0 1 1'
}

test_a_count_that_someone_disturbs_is_spoiled() {
	# On version 1, a counter that is zeroed looks like one that has overflowed.
	[ "$MACHINE" != intel-v1 ] || COUNTER=$SELECT
	for register in "$SELECT" "$COUNTER"; do
		expect "$(count pmuctl branches -- sh -c "echo $register 0 >$POKE/msr; loop 100000")" = \
			'<spoiled>'
	done
	expect "$(longer_by pmuctl branches:u 1000)" -eq 1000
}

test_perf_that_comes_second_gets_no_counter() {
	pmuctl stat -x, -o ours.csv -e branches:u -- sh -c '! test_perf >theirs 2>&1; loop 100000'
	expect_text '3 FAILED TEST' theirs
	expect "$(column 1 branches:u ours.csv)" -gt 100000
	expect_perf_to_work
}
