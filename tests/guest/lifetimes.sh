# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Loading, closing and racing, on the kernel that checks itself.
# guest: --kernel debug

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS='test_abi test_races'

test_a_hundred_rounds_of_load_use_and_unload() {
	for round in $(seq 100); do
		if [ $((round % 2)) = 0 ]; then
			pmuctl stat -x, -o counts -e cycles,faults,migrations -a -- loop 1000
			expect "$(column 1 cycles counts)" -gt 0
		else
			expect_status 0 pmuctl record -F 500 -m 8 -e cycles,cpu-clock -- loop 1000
			expect_text 'wrote [1-9]' err
		fi
		rmmod pmuctl
		modprobe pmuctl
	done
}

test_cpus_come_and_go_under_a_recording() {
	online=/sys/devices/system/cpu/cpu1/online
	echo 0 >$online
	pmuctl record -a -F 200 &
	await is_measuring $!
	for _ in 1 2 3; do
		echo 1 >$online
		pmuctl stat -e cycles -o /dev/null -- sh -c "echo 0 >$online"
	done
	echo 1 >$online
	taskset -c 1 work shares 50
	kill -s INT $!
	wait $!
	perf script -F cpu,comm >samples
	expect_text 'work +\[001\]' samples
	expect "$(count perf cycles -C 1 -- true)" -gt 0
}

# After the tests above have had their chance to leak.
test_nothing_leaks() {
	rmmod pmuctl
	sleep 6 # kmemleak passes over younger objects
	echo scan >/sys/kernel/debug/kmemleak
	echo scan >/sys/kernel/debug/kmemleak
	expect "$(cat /sys/kernel/debug/kmemleak)" = ''
	modprobe pmuctl
}
