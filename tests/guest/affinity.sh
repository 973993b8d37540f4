# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Visiting CPUs instead of interrupting them.
# guest: --cpus 2
# guest: --machine intel
# long: --machine amd

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_selection

# shellcheck source=tests/guest/cgroupfs.sh
. "$HERE/cgroupfs.sh"
# shellcheck source=tests/guest/visits.sh
. "$HERE/visits.sh"

test_affinity_gives_the_same_counts_with_no_ipi() {
	count_on_cpu_1 taskset -c 0 pmuctl stat -a
	expect "$ipis" -gt 0
	figure "$faults faults and $ipis IPIs without --affinity"
	count_on_cpu_1 taskset -c 0 pmuctl stat -a --affinity
	figure "$faults faults and $ipis IPIs with it"
	expect "$ipis" -eq 0
}

# A real-time task keeps CPU 1 to itself for most of a second, so the start waits
# there. Had that wait counted in full, the result would be near 1.
test_a_slow_visit_does_not_skew_the_rates() {
	# shellcheck disable=SC2016 # for the inner shell
	taskset -c 0 sh -c '
		timeout -s KILL 1 chrt -f 1 taskset -c 1 sh -c ": >hogging; while :; do :; done" &
		until [ -e hogging ]; do :; done
		pmuctl stat -a --affinity -x, -o counts -e cpu-clock true; wait'
	figure "$(column 6 cpu-clock counts) CPUs utilized, of 2"
	expect_near "$(column 6 cpu-clock counts)" 2 0.5
}

test_a_cpuset_makes_it_fall_back() {
	make_cgroups small
	echo +cpuset >"$CGROUPFS/cgroup.subtree_control"
	echo 0 >"$CGROUPFS/$G/cpuset.cpus"
	count_on_cpu_1 ./inside small pmuctl stat -a --affinity
	echo -cpuset >"$CGROUPFS/cgroup.subtree_control"
	expect "$ipis" -gt 0
}

test_the_command_and_pmuctl_keep_the_mask() {
	# shellcheck disable=SC2016 # for the inner shell
	show='awk "/^Cpus_allowed_list/ { print \$2 }" /proc/$$/status /proc/$PPID/status | xargs'
	for cpus in 0 1 0-1; do
		expect "$(taskset -c $cpus pmuctl stat -a --affinity -o counts sh -c "$show")" = \
			"$cpus $cpus"
	done

	echo 0 >/sys/devices/system/cpu/cpu1/online
	masks=$(pmuctl stat -a --affinity -x, -o counts -e faults -- sh -c "
		echo 1 >/sys/devices/system/cpu/cpu1/online; $show
		taskset -c 1 work faults 3000") || true
	echo 1 >/sys/devices/system/cpu/cpu1/online
	# Linux 6.1 drops the offline CPUs from a mask that is set.
	kernel_is 6.1 && own=0 || own=0-1
	expect "$masks" = "0-1 $own"
	expect "$(column 1 faults counts)" -ge 3000
}
