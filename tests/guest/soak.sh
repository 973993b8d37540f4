# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# A short run of the random tester in programs/soak, and what must hold after it. The suite
# "lifetimes" then looks for leaks. tests/soak makes a long run, with these two variables.
# long: --kernel debug --append irqchip.gicv3_pseudo_nmi=1
# guest: --kernel debug --machine intel
# long: --kernel debug --machine amd

: "${SEED:=1}" "${OPERATIONS:=8000}"

test_random_calls_do_no_harm() {
	figure "seed $SEED"
	cp "$HERE/loop" secret
	chmod 4755 secret
	soak "$SEED" "$OPERATIONS" "$HERE" >&3
}

test_every_pmu_is_free_afterwards() {
	pmu_is_free || fail "$(pmuctl info)"
	expect "$(cat /sys/module/pmuctl/refcnt)" -eq 0
}

# QEMU's Arm counts instructions only with icount, which tests/soak gives it in a second guest.
counts_instructions() {
	[ "$MACHINE" != arm64 ] || [ "${ICOUNT-}" ]
}

# Without icount, an Arm CPU's cycle is a nanosecond.
expect_cycles_to_match_the_clock() {
	"$1" stat -x, -o all.csv -C "$2" -e cycles -- taskset -c "$2" loop 20000000
	expect_near "$(awk -F, '$3 == "cycles" { print $1 / $4 }' all.csv)" 1 0.05
}

expect_true_counts_from() {
	for cpu in $(seq 0 $(($(nproc) - 1))); do
		if counts_instructions; then
			sh -c "taskset -pc $cpu \$PPID" >/dev/null
			expect "$(longer_by "$1" instructions:u 1234567)" -eq $((64 * 1234567))
		else
			expect_cycles_to_match_the_clock "$1" "$cpu"
		fi
	done
}

test_a_known_loop_counts_right_afterwards() {
	expect_true_counts_from pmuctl
}

test_perf_counts_right_afterwards() {
	expect_true_counts_from perf
}
