# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The commands that the docs show.
# guest: --icount

# follow PAGE
follow() {
	# shellcheck disable=SC2016 # a fence, not a command
	sed -n '/^```sh$/,/^```$/{/^```/!p}' "$HERE/$1.md" >commands
	expect_status 0 sh -e commands
}

test_the_tutorial_finds_the_scan_and_its_end() {
	follow tutorial
	expect_text '^ +[0-9,]{11,13} +instructions:u' err
	expect_text '% .* sqlite3BtreeNext$' out
	expect_text '^# Change: -[0-9]+ \(-99\.[0-9]%\)' out
}

test_the_selftests_page() {
	follow selftest
	expect_text '^[0-9]+ passed, 0 failed' out
	expect_text '"failed": 0' out
}
