# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# A thread that reads its own counters, and who else can.
# guest: --icount
# guest: --icount --machine intel
# guest: --icount --machine amd
# guest: --icount --append initcall_blacklist=armv8_pmu_driver_init

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_direct

test_times_are_right_in_a_time_namespace() {
	# No clock may be set below zero.
	sleep 1
	for offset in 100 -1; do
		TEST_PATTERN='a_stopped_*' unshare --time --monotonic $offset --fork test_direct
	done
}
