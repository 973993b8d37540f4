# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# What the tests of top share. They run it in tmux, and wait for what they expect to see.

terminal() {
	LANG=C.UTF-8 tmux -S "$PWD/socket" "$@"
}

# spin NAME: starts "work shares" under that name, and sets $spinner.
spin() {
	cp "$(command -v work)" "$1"
	"./$1" shares 100000000 &
	spinner=$!
	await grep -q shares "/proc/$spinner/cmdline"
}

# start COMMAND: types it into a shell in a window of 100 by 20.
start() {
	LANG=C.UTF-8 tmux -S "$PWD/socket" -f /dev/null -D &
	await test -S socket
	terminal new-session -d -x 100 -y 20 'PS1="prompt: " dash -i'
	enter "stty -g >modes; $1"
}

enter() {
	press "$1" Enter
}

press() {
	terminal send-keys "$@"
}

shows() {
	terminal capture-pane -p >screen
	grep -Eq -- "$1" screen
}

lacks() {
	terminal capture-pane -p >screen
	grep -q . screen && ! grep -Eq -- "$1" screen
}

until_screen() {
	deadline=$(($(date +%s) + 60))
	until "$@"; do
		[ "$(date +%s)" -lt "$deadline" ] || fail "gave up waiting for: $*; on: $(cat screen)"
		sleep 0.1
	done
}

see() {
	until_screen shows "$1"
}

see_no() {
	until_screen lacks "$1"
}

has_prompt() {
	lacks Overhead && [ "$(grep . screen | tail -n 1)" = prompt: ]
}

# The shell has the first screen back, with its cursor and its modes.
expect_restored() {
	until_screen has_prompt
	rm -f after
	# shellcheck disable=SC2016 # for the other shell
	enter 'echo $? >status; stty -g >after'
	await test -s after
	expect "$(cat after)" = "$(cat modes)"
	expect "$(terminal display -p '#{alternate_on} #{cursor_flag} #{keypad_cursor_flag}')" = '0 1 0'
	expect "$(cat status)" = "$1"
}

has_shares() {
	terminal capture-pane -p >screen
	(expect_shares_in screen) 2>/dev/null
}

expect_shares_in() {
	for pair in sixty:60 thirty:30 ten:10; do
		expect_near "$(share "${pair%:*}" "$1")" "${pair#*:}" 4
	done
}

# last_table FILE
last_table() {
	awk '/^# top:/ { text = "" } { text = text $0 "\n" } END { printf "%s", text }' "$1"
}
