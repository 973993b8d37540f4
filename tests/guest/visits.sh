# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# For the suites of --affinity.

nr_ipis() {
	awk 'NR > 1 { sum += $2 } END { print sum }' /sys/kernel/debug/pmuctl/cpus
}

# count_on_cpu_1 COMMAND...: has that stat count 20,000 faults there, outside any
# cpuset, and checks the result. Sets faults and ipis.
count_on_cpu_1() {
	before=$(nr_ipis)
	"$@" -x, -o counts -e faults,cycles -- \
		sh -c 'echo 0 >/sys/fs/cgroup/cgroup.procs; exec taskset -c 1 work faults 20000'
	# shellcheck disable=SC2034 # for the caller
	ipis=$(($(nr_ipis) - before))
	faults=$(column 1 faults counts)
	# The three execs have faults of their own.
	expect_near "$faults" 20250 250
	expect "$(column 1 cycles counts)" -gt 0
}
