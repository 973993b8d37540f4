# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Cgroups where only x86 can show them: exact counts on two CPUs, and energy.
# guest: --machine intel
# guest: --machine amd

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_cgroups

# shellcheck source=tests/guest/cgroupfs.sh
. "$HERE/cgroupfs.sh"

test_a_cgroup_is_counted_under_migration() {
	make_cgroups a a/below
	# wander CGROUP TURNS: sends the loop to and fro until it is gone.
	cat >wander <<-'EOF'
		./inside "$1" loop "$2" &
		cpu=0
		while taskset -p $((1 << cpu)) $! >/dev/null 2>&1; do
			cpu=$((1 - cpu))
		done
	EOF
	loop 999999999 &
	pmuctl stat -x, -o counts -e instructions:u,migrations --for-each-cgroup "$G/a,$G/a/below" \
		-- sh -c 'sh wander a 20000000 & sh wander a/below 30000000; wait'
	figure "$(count_in "$G/a" migrations counts) migrations"
	expect "$(count_in "$G/a" migrations counts)" -gt 0
	expect_turns "$G/a" 50000000 counts
	expect_turns "$G/a/below" 30000000 counts
}

test_energy_belongs_to_no_cgroup() {
	expect_error 125 'energy-pkg/: .* for a cgroup' pmuctl stat -e power/energy-pkg/ -G / true
	expect_status 0 pmuctl stat -e cycles,power/energy-pkg/ -G /, true
}
