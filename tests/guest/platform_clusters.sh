# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Two Arm PMU nodes, by the platform driver and by the lease. The emulator runs all
# CPUs on one clock, so a count takes in a little of what the others do.
# guest: --icount --machine arm64-clusters --cpus 4 --append initcall_blacklist=armv8_pmu_driver_init
# guest: --icount --machine arm64-clusters --cpus 4

LITTLE=armv8_cortex_a53
BIG=armv8_cortex_a57

classes_are() {
	[ "$(pmuctl info | grep -A1 ^armv8 | xargs)" = "$1" ]
}

# expect_samples CPU [PREPARATION]
expect_samples() {
	pmuctl record -e cycles:u -c 6400000 -- sh -c "${2-} exec taskset -c $1 loop 2050000"
	expect "$(perf script -F comm,cpu | grep -c "loop .00$1")" -eq 20
}

test_each_node_is_a_pmu() {
	classes_are "$LITTLE CPUs 0-1 -- $BIG CPUs 2-3" || fail "$(pmuctl info)"
	expect "$(pmuctl info | grep -c "held by *$METHOD")" -eq 2
}

test_a_generic_event_sums_both_and_a_named_one_keeps_to_its_own() {
	# shellcheck disable=SC2016 # for the inner shell
	pmuctl stat -x, -o all.csv -e instructions:u,$LITTLE/instructions/u,$BIG/instructions/u -- \
		sh -c 'for cpu in 1 2 3; do taskset -c $cpu loop 2000000; done'
	for pair in instructions:u=3 $LITTLE/instructions/u=1 $BIG/instructions/u=2; do
		expect_near "$(column 1 "${pair%=*}" all.csv)" $((${pair#*=} * 128000000)) 4000000
	done
	expect_error 125 'does not serve CPU 1' pmuctl stat -C 1 -e $BIG/cycles/ true
}

test_both_sample() {
	expect_samples 1
	expect_samples 2
}

test_a_cpu_that_comes_back_samples() {
	expect_samples 3 "$(set_online 0 3) $(set_online 1 3)"
}

test_a_class_that_was_offline_at_load_is_served() {
	eval "$(set_online 0 2 3)"
	reload
	classes_are "$LITTLE CPUs 0-1" || fail "$(pmuctl info)"
	eval "$(set_online 1 3)"
	await classes_are "$LITTLE CPUs 0-1 -- $BIG CPUs 2-3"
	expect_samples 2 "$(set_online 1 2)"
}
