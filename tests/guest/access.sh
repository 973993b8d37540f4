# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# What an unprivileged user may do.
# guest: --cpus 2
# guest: --machine intel
# long: --machine amd

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS='test_access test_privilege'

with_perfmon() {
	as_nobody --inh-caps +perfmon --ambient-caps +perfmon "$@"
}

test_the_device_is_closed_to_others() {
	expect "$(stat -c %a /dev/pmuctl)" = 660
	expect_error 125 'no permission to open' as_nobody pmuctl stat -- true
}

test_own_commands_are_measured_in_user_mode() {
	open_the_device
	as_nobody pmuctl stat -x, -o counts -- work faults 1000
	expect "$(column 1 cycles:u counts)" -gt 0
	expect "$(column 1 page-faults counts)" -ge 1000
}

test_a_recording_says_that_it_is_of_user_mode() {
	open_the_device
	expect_status 0 as_nobody pmuctl record -- work shares 20
	expect_text '^pmuctl: sampling user mode only; ' err
	expect "$(perf evlist -f | head -n 1)" = cycles:u
	expect_status 0 as_nobody pmuctl record -e cycles:u -- true
	expect "$(grep -c 'user mode only' err)" -eq 0
}

test_cgroups_and_energy_need_privilege() {
	open_the_device
	expect_error 125 'no permission to measure cgroups' as_nobody pmuctl stat -a -G / -- true
	expect_status 0 with_perfmon pmuctl stat -a -e cycles -G / -- true
	[ "$MACHINE" != arm64 ] || return 0
	expect_error 125 'what other tasks share' as_nobody pmuctl stat -e power/energy-pkg/ -- true
	expect_status 0 with_perfmon pmuctl stat -e power/energy-pkg/ -- true
}

test_a_32_bit_program_can_make_every_call() {
	expect_status 0 taskset -c 1 caller32
}

test_no_kernel_address_is_recorded() {
	open_the_device
	for options in '-e cycles -c 1000' '-e cpu-clock -c 20000'; do
		[ ! -e "$POKE/lateness" ] || echo 500 >"$POKE/lateness"
		# shellcheck disable=SC2086 # options and their values
		as_nobody pmuctl record $options -- work faults 5000
		[ ! -e "$POKE/lateness" ] || echo 0 >"$POKE/lateness"
		perf script -f -F ip >addresses
		expect "$(wc -l <addresses)" -gt 10
		expect "$(grep -Ec '^ *ffff[0-9a-f]{12}$' addresses)" -eq 0
	done
}

test_kernel_mode_and_whole_cpus_need_privilege() {
	open_the_device
	expect_error 125 'kernel mode' as_nobody pmuctl stat -e cycles:k -- true
	expect_error 125 'whole CPUs' as_nobody pmuctl stat -a -- true
	expect_status 0 with_perfmon pmuctl stat -a -e cycles:k -- true
}

test_only_own_processes_can_be_attached() {
	open_the_device
	expect_error 125 'process 1: no permission' as_nobody pmuctl stat -p 1 -- true
	setpriv --reuid 65534 --regid 65534 --clear-groups work shares 999999 &
	await grep -q work /proc/$!/maps
	expect "$(as_nobody pmuctl stat -x, -e cycles -p $! -- sleep 0.5 2>&1 | cut -d, -f1)" -gt 0
}

test_a_setuid_program_is_dropped() {
	open_the_device
	cp "$(command -v work)" secret
	chmod 4755 secret
	as_nobody pmuctl stat -x, -o counts -e faults -- sh -c './secret faults 5000; true'
	expect "$(column 1 faults counts)" -lt 1000
	expect "$(column 7 faults counts)" = incomplete

	expect_status 0 as_nobody pmuctl record -- sh -c './secret shares 20; true'
	expect_text incomplete err
	# Its name is told before it gains anything. Nothing may follow that.
	perf script -f --show-mmap-events --show-task-events | grep secret >told
	expect_text PERF_RECORD_COMM told
	expect "$(wc -l <told)" -eq 1
}

test_ring_memory_is_limited() {
	open_the_device
	expect_error 125 'locked memory' as_nobody prlimit --memlock=0 pmuctl record -m 1M -- true
	expect_status 0 as_nobody prlimit --memlock=0 pmuctl record -- true
	expect_error 125 'locked memory' pmuctl record -m 1G -- true
}

test_pids_are_those_of_the_namespace() {
	unshare --pid --fork --mount-proc pmuctl record -- work shares 10
	expect "$(perf script -F pid | sort -u | xargs)" = 2
	expect_status 0 unshare --pid --fork pmuctl record -a -- true
	expect_text '/proc is not that of this pid namespace' err
}

test_info_tells_who_may_read_directly() {
	open_the_device
	expect_status 0 pmuctl info
	expect_text '^reads .*with no system call' out
	expect_status 0 as_nobody pmuctl info
	expect_text '^reads .*by system call' out
}
