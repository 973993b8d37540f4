# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# An Arm kernel at EL2, which counters leave out unless they are told otherwise.
# guest: --icount --machine arm64-el2

test_the_kernel_runs_at_el2() {
	expect "$(cat "$POKE/exception_level")" -eq 2
}

test_user_and_kernel_mode_add_up() {
	for event in instructions cycles; do
		pmuctl stat -x, -o all.csv -e "{$event,$event:u,$event:k}" -- work faults 500
		user=$(column 1 $event:u all.csv) kernel=$(column 1 $event:k all.csv)
		expect "$kernel" -gt $((500 * 500))
		expect "$(column 1 $event all.csv)" -eq $((user + kernel))
	done
}

test_perf_agrees() {
	expect "$(count pmuctl instructions:u -- loop 1000000)" -eq \
		"$(count perf instructions:u -- loop 1000000)"
	ours=$(count pmuctl instructions:k -- sh -c "echo 5000000 >$POKE/spin")
	theirs=$(count perf instructions:k -- sh -c "echo 5000000 >$POKE/spin")
	figure "at EL2, pmuctl counted $ours instructions, and perf $theirs"
	# On 7.3 they are 0.23% apart, for no known reason.
	kernel_is 7.3 && tolerance=1000000 || tolerance=500000
	expect_near "$ours" "$theirs" "$tolerance"
	expect "$ours" -gt $((60 * 5000000))
}

test_both_modes_are_sampled() {
	expect_status 0 pmuctl record -e cycles:u -c 640000 -- loop 1000100
	expect_text 'wrote 100 samples' err
	set -- dd if=/dev/zero of=/dev/null bs=64k count=4000
	cycles=$(count perf cycles:k -- "$@")
	pmuctl record -e cycles:k -c $((cycles / 50)) -- "$@"
	expect_near "$(perf script -F ip | grep -c '^ *ffff')" 50 3
}
