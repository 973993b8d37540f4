# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The software events of cgroups, on two CPUs.
# guest: --cpus 2
# guest: --machine intel
# long: --machine amd

# shellcheck source=tests/guest/cgroupfs.sh
. "$HERE/cgroupfs.sh"

test_the_software_events_of_a_cgroup() {
	make_cgroups faults sleeps hops
	pmuctl stat -x, -o counts -e faults,cs,migrations --for-each-cgroup "^$G/" -- sh -c '
		./inside faults work faults 5000
		./inside sleeps work sleeps 300 >switches
		taskset -c 0 ./inside hops work hops 200
		work faults 3000; work sleeps 100 >/dev/null; taskset -c 0 work hops 100'
	figure "$(count_in "$G/faults" faults counts) faults for 5000," \
		"$(count_in "$G/sleeps" cs counts) switches for $(cat switches)," \
		"$(count_in "$G/hops" migrations counts) migrations for 200"
	# An exec has faults of its own; the kernel's switches begin at the fork.
	expect_near "$(count_in "$G/faults" faults counts)" 5100 100
	expect_near "$(count_in "$G/sleeps" faults counts)" 100 100
	expect_near "$(count_in "$G/sleeps" cs counts)" "$(cat switches)" 30
	expect_near "$(count_in "$G/hops" migrations counts)" 200 1
}
