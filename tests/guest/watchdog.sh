# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The NMI watchdog, where it uses the PMU. The harness turns it off for each test.
# guest: --icount --machine intel
# guest: --icount --machine amd
# guest: --kernel debug --append irqchip.gicv3_pseudo_nmi=1

start_watchdog() {
	open_the_device
	echo 1 >"$WATCHDOG"
	expect_watchdog_to_run
}

test_root_parks_it_and_says_so() {
	start_watchdog
	expect_status 0 pmuctl info
	expect_text 'watchdog holds the counters; stat and record will park it' out
	expect_status 0 pmuctl stat -x, -e cycles -- pmuctl info
	expect_text '^parked +the NMI watchdog' out
	expect_text '^# pmuctl: parked the NMI watchdog' err
	expect "$(column 1 cycles err)" -gt 0
	expect_watchdog_to_run
}

test_others_are_given_the_command() {
	start_watchdog
	expect_error 125 'run as root, or: sysctl kernel.nmi_watchdog=0$' \
		as_nobody pmuctl stat -e cycles -- true
	expect_status 0 as_nobody pmuctl record -- true
	expect_text 'sampling cpu-clock.*sysctl kernel.nmi_watchdog=0' err
	expect_watchdog_to_run
}

test_it_comes_back_after_the_last_user_is_killed() {
	start_watchdog
	pmuctl stat -a -e cycles &
	first=$!
	await is_measuring $first
	pmuctl stat -e cycles -- sleep 1000 &
	await is_measuring $!
	kill -s KILL $first
	wait $first || true
	expect "$(cat "$WATCHDOG")" = 0
	kill -s KILL $!
	wait $! || true
	expect_watchdog_to_run
}

test_it_runs_again_even_if_it_was_turned_on_too_early() {
	start_watchdog
	pmuctl stat -e cycles -o /dev/null -- sh -c "echo 1 >$WATCHDOG"
	expect_watchdog_to_run
}

test_it_stays_off_if_it_was_off() {
	expect_status 0 pmuctl stat -e cycles -o /dev/null -- true
	expect "$(cat err "$WATCHDOG")" = 0
}

test_a_sysctl_that_cannot_be_written_is_named() {
	start_watchdog
	echo 1 >decoy
	expect_error 125 'could not be parked.*sysctl' unshare --mount sh -c \
		"mount --bind decoy $WATCHDOG; pmuctl stat -e cycles -- true"
	expect "$(cat decoy)" = 1
	expect_watchdog_to_run
}
