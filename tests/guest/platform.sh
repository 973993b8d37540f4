# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Arm's platform driver, with one per-CPU interrupt.
# guest: --icount --append initcall_blacklist=armv8_pmu_driver_init

test_we_drive_the_pmu_and_perf_does_not() {
	expect_status 0 pmuctl info
	expect_text '^armv8_pmuv3$' out
	expect_text "counters +$INVENTORY" out
	expect_text 'held by +platform driver' out
	expect "$(count perf cycles -- true)" = '<not supported>'
}

test_a_count_is_exact_across_a_32_bit_wrap() {
	turns=$(((1 << 32) / 64 + 1000000))
	expect "$(longer_by pmuctl instructions:u $turns)" -eq $((64 * turns))
}

test_each_period_is_an_interrupt_and_a_sample() {
	pmuctl record -e cycles:u -c 640000 -- \
		sh -c 'grep pmuctl /proc/interrupts; loop 1000000; grep pmuctl /proc/interrupts' >lines
	expect_text 'GICv3 +23 Level' lines
	expect_near "$(perf script -F comm | grep -c loop)" 100 1
	expect_near "$(awk '{ more = $2 - before; before = $2 } END { print more }' lines)" 100 3
}

test_nothing_is_held_without_a_monitor() {
	found=$(cat "$POKE/registers")
	reload
	expect "$(cat "$POKE/registers")" = "$found"
	expect "$(grep -c pmuctl /proc/interrupts)" -eq 0
	expect_status 0 pmuctl record -e cycles,instructions -- cat "$POKE/registers"
	expect "$(cat out)" != "$found"
	expect "$(cat "$POKE/registers")" = "$found"
	expect "$(grep -c pmuctl /proc/interrupts)" -eq 0
}

test_the_driver_cannot_be_taken_from_a_monitor() {
	driver=/sys/bus/platform/drivers/pmuctl
	expect_status 0 pmuctl stat -e cycles -- sh -c "! echo pmu >$driver/unbind && ! rmmod pmuctl"
	test -e $driver/pmu
}
