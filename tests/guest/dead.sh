# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# A PMU that is advertised and never counts. On Arm, pmu_poke makes it so.
# guest: --machine intel-dead
# guest: --cpus 2

# start_afresh [MASK]
start_afresh() {
	[ ! -e "$POKE/dead" ] || echo 0 >"$POKE/dead"
	reload
	[ ! -e "$POKE/dead" ] || echo "${1-0xffffffff}" >"$POKE/dead"
}

test_its_events_are_not_supported_from_the_first_run() {
	start_afresh
	for _ in first second; do
		expect_status 0 pmuctl stat -- true
		expect_text '<not supported> +cycles' err
		expect_text '[0-9] msec task-clock' err
		expect_text 'counters that do not count' err
	done
	expect_status 0 pmuctl info
	expect_text 'state +this machine offers counters that do not count' out
	expect "$(pmuctl list --no-desc | grep -vc Software)" -eq 0
	start_afresh 0
}

test_the_selftest_fails() {
	start_afresh
	expect_status 1 pmuctl selftest
	expect_text 'FAILED +counters +none of them counts' out
	start_afresh 0
}

test_named_events_get_the_cause() {
	start_afresh
	expect_error 125 'cycles is not supported: .*do not count' pmuctl stat -e cycles -- true
	expect_error 125 'r11 is not supported: .*do not count' pmuctl record -e r11 -- true
	start_afresh 0
}

test_record_falls_back_at_once() {
	start_afresh
	expect_status 0 pmuctl record -- work shares 5
	expect_text 'sampling cpu-clock.*do not count' err
	expect_text 'wrote [1-9]' err
	start_afresh 0
}
