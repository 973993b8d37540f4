# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Intervals and rows where a part of the work is on CPU 3, which has no PMU.
# guest: --icount --machine arm64-spi --cpus 4 --append initcall_blacklist=armv8_pmu_driver_init

test_no_interval_passes_for_exact() {
	pmuctl stat -j -o counts -e cycles:u -a -I 100 -- sleep 0.5 2>err
	expect "$(grep -c '"incomplete"' counts)" -ge 2
	expect "$(grep -c '"exact"' counts)" -eq 0
}

test_a_sum_of_rows_is_incomplete() {
	pmuctl stat -j -o counts -e cycles:u -a --per-socket -- true 2>err
	expect_text '"incomplete"' counts
}

test_a_thread_that_was_never_counted_has_a_row() {
	taskset -c 3 loop 999999999999 &
	await grep -qx loop /proc/$!/comm
	pmuctl stat -j -o counts -e cycles:u -a --per-thread -- sleep 0.1 2>err
	expect_text '"loop-.*"incomplete"' counts
}
