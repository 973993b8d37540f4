# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Loading, closing and racing, on the kernel that checks itself.
# guest: --kernel debug --append irqchip.gicv3_pseudo_nmi=1
# guest: --kernel debug --machine intel
# long: --kernel debug --machine amd
# last: it looks for the leaks of all the others

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS='test_abi test_hotplug test_races test_reload'

test_cpus_come_and_go_under_a_recording() {
	online=/sys/devices/system/cpu/cpu1/online
	echo 0 >$online
	pmuctl record -a -e cycles:u -F 200 &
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

test_the_watchdog_is_parked_while_a_cpu_comes_and_goes() {
	online=/sys/devices/system/cpu/cpu1/online events=cycles
	[ "$MACHINE" = arm64 ] || events=cycles,power/energy-pkg/
	echo 1 >"$WATCHDOG"
	expect_status 0 pmuctl stat -a -e $events -- sh -c "echo 0 >$online; echo 1 >$online"
	expect_text 'parked' err
	expect_watchdog_to_run
}

test_a_driver_is_unloaded_as_soon_as_it_is_free() {
	for scope in cpu package system; do
		insmod "$HERE/pmuctl_example.ko" scope=$scope
		expect_status 1 pmuctl stat -a -e "$(repeat 5 example/nanoseconds/)" -- \
			rmmod pmuctl_example
		rmmod pmuctl_example
	done
}

test_nothing_leaks() {
	rmmod pmuctl
	sleep 6 # kmemleak passes over younger objects
	echo scan >/sys/kernel/debug/kmemleak
	echo scan >/sys/kernel/debug/kmemleak
	expect "$(cat /sys/kernel/debug/kmemleak)" = ''
	modprobe pmuctl
}
