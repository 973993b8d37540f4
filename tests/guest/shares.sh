# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The counts by interval and by task, which must add up to the totals.
# guest: --icount
# guest: --icount --machine intel
# long: --icount --machine amd

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS='test_intervals test_accounts'

test_intervals_are_right_in_a_time_namespace() {
	# No clock may be set below zero.
	sleep 1
	for offset in 100 -1; do
		TEST_PATTERN='a_thousand_*' unshare --time --monotonic $offset --fork test_intervals
	done
}
