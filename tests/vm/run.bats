# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016,SC2154 # commands are for the guest; bats sets stderr
# The guest runner itself.

bats_require_minimum_version 1.5.0

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

vm() {
	"$BATS_TEST_DIRNAME/run" "$@"
}

@test "output, status and files pass through unchanged" {
	head -c 300000 /dev/urandom >'odd, name'
	status=0
	vm --with 'odd, name' --out 'new/dir' -- \
		'cat /with/*; echo aside >/dev/stderr; mkdir /out/sub; cp /with/* /out/sub
		 sleep 1000 & exit 42' >stdout 2>stderr || status=$?
	[ "$status" = 42 ]
	cmp stdout 'odd, name'
	cmp 'new/dir/sub/odd, name' 'odd, name'
	grep -qx aside stderr
}

@test "the guest is as it was asked for" {
	run -0 --separate-stderr vm --cpus 3 --append 'one=1 two=2' -- \
		'id -u; nproc; grep -o "one.*" /proc/cmdline; perf --version | cut -c1-17
		 taskset --version | cut -d" " -f3; ls /dev/pmuctl'
	[ "$output" = "$(printf '%s\n' 0 3 'one=1 two=2' 'perf version 6.12' util-linux /dev/pmuctl)" ]
}

@test "a kernel warning fails the run and shows the log" {
	run -125 --separate-stderr vm --icount -- 'nproc; echo "<4>WARNING: made up" >/dev/kmsg'
	[ "$output" = 1 ]
	[[ $stderr == *'WARNING: made up'*complained* ]]
}

@test "a crash fails the run" {
	run -125 vm -- 'echo c >/proc/sysrq-trigger'
	[[ $output == *'Kernel panic'* ]]
}

@test "a guest that stops without a word fails the run" {
	run -125 vm -- 'poweroff -f'
	[[ $output == *'stopped early'* ]]
}

@test "a time-out fails the run" {
	PMUCTL_VM_TIMEOUT=3 run -125 vm -- 'sleep 1000'
	[[ $output == *'timed out after 3 seconds'* ]]
}

@test "the guest ends when its reader does" {
	vm -- yes | head -n 1
	[ "${PIPESTATUS[0]}" = 141 ]
}

@test "QEMU_COMMAND is started in place of QEMU" {
	printf '%s\n' '#!/bin/sh' 'echo "$@" >arguments; exit 3' >'an emulator'
	chmod +x 'an emulator'
	QEMU_COMMAND='an emulator' run -125 vm --machine intel -- true
	[[ $output == *'QEMU failed with status 3'* ]]
	grep -q -- '-cpu [^ ]*GenuineIntel.* -kernel ' arguments
	QEMU_COMMAND="env 'A=b c' qemu-system-aarch64" run -0 --separate-stderr vm --icount -- nproc
	[ "$output" = 1 ]
	QEMU_COMMAND=absent run -125 vm -- true
	[[ $output == *"no program 'absent'"* ]]
}

@test "bad arguments are named" {
	run -125 vm --machine vax -- true
	[[ $output == *"unknown machine 'vax'"* ]]
	run -125 vm --with absent -- true
	[[ $output == *"no file 'absent'"* ]]
	run -125 vm --machine arm64-clusters -- true
	[[ $output == *'needs --cpus 4'* ]]
	run -125 vm --cpus 0 -- true
	run -125 vm --cpus 3 --packages 2 -- true
	run -125 vm --kernel 2.6 -- true
	run -125 vm --icount
}
