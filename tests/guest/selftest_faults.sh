# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# 'pmuctl selftest' on a PMU whose interrupt never comes, and whose counters pmu_poke breaks.
# guest: --icount --machine arm64-deaf

failures() {
	awk '$1 == "FAILED" && $2 == "'"$1"'" { print $3 }' out | xargs
}

test_a_dead_interrupt_fails_every_overflow_and_no_count() {
	expect_status 1 pmuctl selftest
	expect "$(failures overflow)" = '0 1 2 3 4 5 31'
	expect "$(failures counter)" = ''
	expect_text 'FAILED +overflow 0 +0 interrupts in 1[56] periods' out
	expect_text 'FAILED +sampling +0 and 0 of 0 ' out
}

test_a_counter_that_breaks_is_named() {
	pmuctl stat -e cycles -- true 2>/dev/null
	echo 4 >"$POKE/dead"
	expect_status 1 pmuctl selftest
	echo 0 >"$POKE/dead"
	expect "$(failures counter)" = 2
}

test_one_that_never_counted_is_not_passed_over() {
	reload
	echo 4 >"$POKE/dead"
	expect_status 1 pmuctl selftest --json
	echo 0 >"$POKE/dead"
	reload
	expect_text '"detail": "1 did not move' out
}
