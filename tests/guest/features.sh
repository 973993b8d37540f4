# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Modules of other releases, and what a kernel may lack. "make matrix" has one that lacks it all.
# guest: --icount

# with_other DIFFERENCES ARGUMENT...
with_other() {
	differences=$1
	shift
	OTHER_MODULE=$differences LD_PRELOAD=$HERE/other_module.so pmuctl "$@"
}

# expect_missing FEATURE FILE: it is said to be, unless the kernel has that file.
expect_missing() {
	expect_status 0 pmuctl info
	[ -e "$2" ] && wanted=0 || wanted=1
	expect "$(grep -c "^missing  *$1" out)" = "$wanted"
}

test_a_module_of_another_version_counts_alike() {
	expect_status 0 with_other version info
	expect_text '^module +0\.0\.1-other' out
	expect_text "^utility +$(pmuctl --version | cut -d ' ' -f 2)," out
	expect_status 0 with_other version stat -x, -e instructions:u -- loop 1000
	expect "$(column 1 instructions:u err)" -eq "$(count perf instructions:u -- loop 1000)"
}

test_what_a_module_does_not_know_is_refused() {
	expect_error 125 'unknown flag.*use the utility that came with the module' \
		with_other flags stat -e cycles -- touch ran
	expect ! -e ran
}

test_a_module_of_another_abi_measures_nothing() {
	expect_error 125 'another ABI.*install both from one release' with_other abi stat -- touch ran
	expect ! -e ran
}

test_info_names_what_the_kernel_lacks() {
	expect_missing 'names of code.*kprobes' /sys/kernel/debug/kprobes
	expect_missing cgroups /sys/fs/cgroup/cgroup.procs
	expect_missing hotplug /sys/devices/system/cpu/hotplug/states
	expect "$(grep -cE '^missing +(tasks|recording|counters)' out)" = 0
}

test_cgroups_are_counted_or_refused() {
	if [ -e /sys/fs/cgroup/cgroup.procs ]; then
		expect_status 0 pmuctl stat -x, -a -e instructions:u -G / -- loop 1000
		expect "$(column 1 instructions:u err)" -gt 64000
	else
		expect_error 125 cgroup pmuctl stat -a -e instructions:u -G / -- loop 1000
	fi
}

# The kernel that has kprobes is made to seem without them.
test_without_kprobes_a_running_process_is_named() {
	loop 100000000000 &
	await grep -q loop "/proc/$!/maps"
	expect_status 0 with_other maps record -p $! -e cycles:u -- sleep 0.05
	expect_text 'lacks kprobes' err
	expect_status 0 pmuctl report -s dso
	expect "$(share loop out)" = 100
}

test_without_kprobes_new_code_has_no_name() {
	expect_status 0 with_other maps record -e cycles -c 10000 -- loop 100000
	expect_status 0 pmuctl report -s comm,dso
	expect_text ' loop +\[unknown\]' out
	expect_text ' loop +\[kernel' out
	expect "$(share loop out)" = 0
}
