# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# QEMU's Arm cannot suspend to RAM. A rehearsal of hibernation takes the kernel down
# the same path, though the registers keep their power.
# not on: 7.3, whose virtio ports do not come back from it in QEMU 7.2
# guest: --cpus 4 --packages 2

insmod "$HERE/pmuctl_example.ko"
trap 'rmmod pmuctl_example' EXIT

# rehearse COMMAND...: of pmuctl, which also sees the first and last CPU work afterwards.
rehearse() {
	echo core >/sys/power/pm_test
	pmuctl "$@" -- sh -ec \
		'echo disk >/sys/power/state; taskset 1 work shares 50; taskset 8 work shares 50'
	echo none >/sys/power/pm_test
}

# Both events tick once a nanosecond, and neither may include the five seconds asleep.
test_counting_goes_on_afterwards() {
	rehearse stat -x, -o all.csv -a -e cycles,example/nanoseconds/
	for event in cycles example/nanoseconds/; do
		expect "$(column 5 $event all.csv)" = 100.00
		expect "$(column 7 $event all.csv)" != incomplete
		expect_near "$(column 1 $event all.csv)" "$(column 4 $event all.csv)" 2e9
	done
	expect "$(count perf cycles -C 0 -- true)" -gt 0
}

# Apart from the counting, since QEMU may zero a counter while another one samples.
test_sampling_goes_on_afterwards() {
	rehearse record -a -e cycles:u -c 5000000
	perf script -F cpu,comm >samples
	expect_text 'work +\[000\]' samples
	expect_text 'work +\[003\]' samples
}
