# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# What only Arm's driver does.
# guest: --icount
# guest: --icount --machine arm64-max
# guest: --icount --append initcall_blacklist=armv8_pmu_driver_init

test_a_count_survives_deep_idle() {
	alone=$(count pmuctl instructions:u -- loop 9000000)
	while :; do echo 1 >"$POKE/power_cycles"; sleep 0.01; done &
	expect "$(count pmuctl instructions:u -- loop 9000000)" -eq "$alone"
	expect "$(cat "$POKE/power_cycles")" -gt 5
}

test_a_count_that_someone_stops_is_spoiled() {
	for register in control enables types; do
		expect "$(count pmuctl instructions -- sh -c "echo $register >$POKE/clear")" = '<spoiled>'
		# Deep idle puts the registers right, and must not hide it.
		expect "$(count pmuctl instructions -a -- \
			sh -c "echo $register >$POKE/clear; echo 1 >$POKE/power_cycles")" = '<spoiled>'
	done
	expect "$(longer_by pmuctl instructions:u 1000)" -eq 64000
}

test_list_has_only_what_the_cpu_has() {
	expect_status 0 pmuctl list --no-desc hw hwcache
	expect_text '^ +cycles OR cpu-cycles' out
	expect "$(grep -c branch out)" -eq 0
	expect "$(count perf branch-misses -- true)" = '<not supported>'
	expect_error 125 'branch-misses is not supported' pmuctl stat -e branch-misses -- true
}

test_a_counter_that_stands_still_is_left_out() {
	reload
	echo 0x20 >"$POKE/dead"
	pmuctl stat -x, -o all.csv -e "$(repeat 6 r8:u)" -- loop 1000
	echo 0 >"$POKE/dead"
	reload
	expect "$(column 1 r8:u all.csv | sed 's/^640..$/right/' | xargs)" = \
		'right right right right right <not counted>'
}
