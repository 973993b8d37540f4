# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Pinned and exclusive events, and what stat and record say of turns.
# guest: --icount
# guest: --icount --machine intel
# long: --icount --machine amd

test_a_pinned_event_stays_exact_while_others_take_turns() {
	crowd=$(repeat "$ROOM" "$RAW_INSTRUCTIONS:u")
	expect_status 0 pmuctl stat -x, -o counts -e "$crowd,instructions:uD" -- loop 5000000
	expect_text 'took turns' err
	expect "$(column 5 instructions:uD counts)" = 100.00
	# Besides its turns, the loop runs under 100 instructions.
	expect_near "$(column 1 instructions:uD counts)" 320000050 50
	expect "$(column 1 "$RAW_INSTRUCTIONS:u" counts | wc -l)" -eq "$ROOM"
	for estimate in $(column 1 "$RAW_INSTRUCTIONS:u" counts); do
		expect_near "$estimate" 320000000 6400000
	done
	expect "$(column 5 "$RAW_INSTRUCTIONS:u" counts | grep -c 100.00)" -eq 0
}

test_a_pinned_event_that_does_not_fit_is_evicted() {
	events=$(repeat $((ROOM + 1)) instructions:uD)
	expect_status 0 pmuctl stat -x, -o counts -e "$events" -- loop 1000
	expect "$(column 1 instructions:uD counts | grep -c '^<evicted>$')" -eq 1
	expect_text 'evicted: .*; pin fewer' err
	expect "$(wc -l <err)" -eq 1
	expect_status 0 pmuctl record -e "$events" -c 10000000 -- loop 1000
	expect_text 'instructions:uD was evicted' err
}

test_an_exclusive_group_counts_alone() {
	pmuctl stat -x, -o counts --rotate 1 -e "{instructions,cycles}:ue,$RAW_INSTRUCTIONS:u" -- \
		loop 3000000
	figure "coverages: $(grep , counts | cut -d, -f5 | xargs)"
	for event in instructions:ue cycles:ue "$RAW_INSTRUCTIONS:u"; do
		expect_near "$(column 5 "$event" counts)" 50 2
		expect_near "$(column 1 "$event" counts)" 192000000 3840000
	done
	expect_near "$(column 6 instructions:ue counts)" 1 0.01
}

# The loop takes 64 ms.
test_an_event_whose_turn_never_comes_has_no_number() {
	expect_status 0 pmuctl stat -x, -o counts --rotate 1000 -e "$(repeat 2 instructions:ue)" -- \
		loop 1000000
	expect "$(column 5 instructions:ue counts | sort | xargs)" = '0.00 100.00'
	expect "$(column 1 instructions:ue counts | grep -c '^<not counted>$')" -eq 1
	expect_text 'never had a turn' err
}
