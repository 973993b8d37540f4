# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# QEMU's Arm cannot suspend to RAM. A rehearsal of hibernation takes the kernel down
# the same path, though the registers keep their power.
# guest: --cpus 4 --packages 2

insmod "$HERE/pmuctl_example.ko"
trap 'rmmod pmuctl_example' EXIT

test_counting_and_sampling_go_on_afterwards() {
	echo core >/sys/power/pm_test
	pmuctl stat -x, -o all.csv -a -e cycles,example/nanoseconds/ -- \
		pmuctl record -a -e cycles:u -c 5000000 -- sh -ec \
		'echo disk >/sys/power/state; taskset 1 work shares 50; taskset 8 work shares 50'
	echo none >/sys/power/pm_test
	perf script -F cpu,comm >samples
	expect_text 'work +\[000\]' samples
	expect_text 'work +\[003\]' samples
	# Both tick once a nanosecond, and neither may include the five seconds asleep.
	for event in cycles example/nanoseconds/; do
		expect "$(column 5 $event all.csv)" = 100.00
		expect "$(column 7 $event all.csv)" != incomplete
		expect_near "$(column 1 $event all.csv)" "$(column 4 $event all.csv)" 2e9
	done
	expect "$(count perf cycles -C 0 -- true)" -gt 0
}
