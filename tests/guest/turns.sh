# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# More events than counters.
# guest: --icount
# guest: --icount --machine intel
# guest: --icount --machine amd

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_turns

test_stat_scales_them_and_shows_their_coverage() {
	pmuctl stat -x, -o all.csv -e "$(repeat $((2 * ROOM)) instructions:u)" -- loop 5000000
	expect "$(column 1 instructions:u all.csv | wc -l)" -eq $((2 * ROOM))
	for count in $(column 1 instructions:u all.csv); do
		expect_near "$count" 320000000 6400000
	done
	for coverage in $(column 5 instructions:u all.csv); do
		expect_near "$coverage" 50 2.5
	done
}

test_one_whose_turn_never_came_is_not_shown_as_zero() {
	pmuctl stat -x, -o all.csv -e "$(repeat "$ROOM" "$RAW_INSTRUCTIONS"),instructions" -- loop 1000
	expect "$(column 1 instructions all.csv)" = '<not counted>'
	expect "$(column 5 instructions all.csv)" = 0.00
	expect "$(column 5 "$RAW_INSTRUCTIONS" all.csv | uniq)" = 100.00
}
