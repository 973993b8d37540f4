# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# top's shares on each machine, on a screen and as plain text.
# guest: --terminal
# guest: --terminal --machine intel
# long: --terminal --machine amd

# shellcheck source=tests/guest/terminal.sh
. "$HERE/terminal.sh"

test_shares_on_the_screen() {
	spin work
	start "pmuctl top -F 1000 -d 0.5 -e cycles:u,cpu-clock:u -p $spinner"
	see "cycles:u \(1 of 2\) for process id '$spinner'"
	until_screen has_shares
	figure "on the screen: $(share sixty screen)/$(share thirty screen)/$(share ten screen)"
	press e
	see 'cpu-clock:u \(2 of 2\)'
	until_screen has_shares
	press q
	expect_restored 0
}

test_plain_tables_of_all_cpus() {
	spin work
	expect_status 0 pmuctl top -F 1000 -d 1 --iterations 3 -E 3 --comms work -e cycles:u
	expect "$(grep -c '^# top:' out)" = 3
	last_table out | grep -v '^#' >table
	expect "$(grep -c % table)" = 3
	total=$(awk '/%/ { sum += $1 } END { print sum }' table)
	awk -v total="$total" '/%/ { print 100 * $1 / total, $NF }' table >scaled
	expect_shares_in scaled
}
