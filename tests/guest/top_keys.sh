# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The rest of top, which is the same on every machine.
# guest: --terminal --machine intel

# shellcheck source=tests/guest/terminal.sh
. "$HERE/terminal.sh"

# Bytes that would set the title, a wide character, and invalid UTF-8.
ODD_NAME=$(printf '\033]0;x\007\346\274\242\377;')

test_sort_filter_and_resize() {
	spin work
	start "pmuctl top -F 500 -d 0.3 -e cycles:u -p $spinner"
	until_screen has_shares
	press p
	see PAUSED
	thirty=$(awk '$NF == "thirty" { print $1 }' screen)
	press / T H I X BSpace Enter
	see "/THI  $thirty"
	expect "$(grep -c '\[\.\]' screen)" = 1
	expect_text "$thirty.* work +\[\.\] thirty" screen
	press Escape
	see sixty
	press s
	see 'Command +Shared Object +Symbol'
	press s s
	see "100.00%.* $spinner:work"
	press S S S
	see 'Samples +Shared Object +Symbol'

	terminal resize-window -x 40 -y 6
	see '^ +[0-9.]+%  work +\[\.\] thirty$'
	see_no ' ten$'
	press Down
	see ' ten$'
	see_no sixty
	terminal resize-window -x 30
	see ' \[\.\] [a-z]*…$'
	press Right
	see ' \[\.\] thirty$'
	terminal resize-window -x 1 -y 1
	press h x n x / Escape
	terminal resize-window -x 120 -y 30
	see sixty
	press h
	see 'zero the samples'
	press q
	see PAUSED
	press z
	see_no PAUSED
	see sixty
	press q
	expect_restored 0
}

test_screen_is_restored() {
	spin work
	start "pmuctl top -F 500 -e cycles:u -p $spinner"
	see sixty
	press C-z
	expect_restored 148
	enter fg
	see sixty
	press C-c
	expect_restored 0
	for signal in TERM QUIT; do
		enter "pmuctl top -F 500 -e cycles:u -p $spinner"
		see Overhead
		kill -s "$signal" "$(pidof pmuctl)"
		expect_restored 0
	done
	enter 'pmuctl top -p 4000000'
	see '^pmuctl: .*4000000'
	expect_restored 125

	enter "trap '' HUP"
	enter "pmuctl top -F 500 -e cycles:u -p $spinner"
	see Overhead
	terminal kill-server
	await pmu_is_free
}

test_screen_keeps_odd_names_as_text() {
	spin "$ODD_NAME"
	start "pmuctl top -F 500 -e cycles:u -p $spinner -s comm,dso,sym"
	see '\\x1b\]0;x\\x07漢\\xff;  \\x1b\]0;x\\x07漢\\xff;  \[\.\] sixty'
	expect "$(terminal display -p '#{pane_title}')" != x
	press / 漢 Enter
	see '/漢  100.00%'
	press q
	expect_restored 0
	enter "LC_ALL=C pmuctl top -F 500 -e cycles:u -p $spinner -s comm"
	see '100.00%.* \\x1b\]0;x\\x07\\xe6\\xbc\\xa2\\xff;$'
}

# The spinner's, in hundredths of a second.
ticks() {
	cut -d ' ' -f 14 "/proc/$spinner/stat"
}

has_run_for() {
	[ "$(ticks)" -ge "$1" ]
}

test_screen_keeps_notices() {
	spin work
	start "pmuctl top -F 500 -d 0.3 -m 1 -e cycles:u -p $spinner"
	see sixty
	press C-z
	until_screen has_prompt
	# A page holds fewer than 100 samples.
	await has_run_for $(($(ticks) + 100))
	enter fg
	see 'new notice.*a full ring lost'
	press n
	see '^a full ring lost samples'
	press x q
	see '^pmuctl: a full ring lost samples'
	expect "$(grep -c 'lost samples' screen)" = 1
}

test_unknown_terminal_gets_plain_text() {
	spin work
	start "clear; TERM=nonesuch pmuctl top -e cycles:u -d 0.5 -E 1 --iterations 1 -p $spinner"
	see "^pmuctl: cannot draw on a terminal of type 'nonesuch'"
	see '\[\.\] sixty'
	enter "clear; TERM=dumb pmuctl top -e cycles:u -d 0.5 --iterations 1 -E 2 -p $spinner"
	see '\[\.\] thirty'
	expect_text "^pmuctl: cannot draw on a terminal of type 'dumb'" screen
}

has_forgotten() {
	last_table out >table
	grep -q 'Passed the filters: 0 \|Samples: 0 ' table
}

test_plain_forgets_the_past() {
	spin work
	pmuctl top -F 500 -d 0.2 -e cycles:u -s comm --comms work >out &
	await grep -q ' work$' out
	kill "$spinner"
	await has_forgotten
	kill $!
	wait $!
}

test_plain_ends_with_its_target_or_its_reader() {
	spin work
	pmuctl top -e cycles:u -d 0.1 -p "$spinner" 2>err | head -n 1 >first
	expect_text '^# top:' first
	expect "$(grep -c write err)" = 0
	pmuctl top -e cycles:u -d 3600 -p "$spinner" >out &
	await is_measuring $!
	work shares 20
	kill "$spinner"
	wait "$spinner" || true
	wait $!
	expect_text ' sixty$' out
}

test_children() {
	spin work
	expect_status 0 pmuctl top --call-graph dwarf,2048 -F 100 -d 1 --iterations 1 \
		-e cycles:u -p "$spinner"
	expect_text 'Children +Self' out
	expect_text '^ *(100|9[0-9])\.[0-9]+% +0\.00% .* __libc_start' out
}

test_mistakes() {
	expect_error 125 "bad value '0' for -d" pmuctl top -d 0
	expect_error 125 "bad value 'x' for -E" pmuctl top -E x
	expect_error 125 "cannot sort by 'size'" pmuctl top -s size
	expect_error 125 'needs call chains' pmuctl top --children
	expect_error 125 "runs no command such as 'ls'" pmuctl top ls
	open_the_device
	expect_error 125 'permission.*-p' as_nobody pmuctl top
}

test_zeroing_keeps_the_names_of_a_targets_children() {
	mkfifo go
	sh -c 'read -r _ <go; work shares 100000000 & echo $! >child; wait' &
	start "pmuctl top -F 500 -e cycles:u -s comm,sym -p $!"
	see 'No samples came'
	echo >go
	(
		trap 'kill "$(cat child)"' EXIT
		see 'work +\[\.\] sixty'
		press z / x
		see '/x_'
		see 'work +\[\.\] sixty'
	)
}
