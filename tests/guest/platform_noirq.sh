# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# An Arm PMU with no interrupt, by the platform driver and by the lease.
# guest: --icount --machine arm64-noirq --append initcall_blacklist=armv8_pmu_driver_init
# guest: --icount --machine arm64-noirq

test_it_has_all_its_counters() {
	expect_status 0 pmuctl info
	expect_text "counters +$INVENTORY" out
	expect_text "held by +$METHOD" out
	expect_text 'sampling +no' out
}

# A task's counter is read at each switch. A CPU's has only the polling.
test_a_count_is_exact_across_a_32_bit_wrap() {
	turns=$(((1 << 32) / 64 + 1000000))
	short=$(count pmuctl instructions:u -- loop 000001000)
	whole_cpu=$(count pmuctl instructions:u -a -- \
		pmuctl stat -x, -o task.csv -e instructions:u -- loop "$(printf %09d $((1000 + turns)))")
	expect $(($(column 1 instructions:u task.csv) - short)) -eq $((64 * turns))
	expect_near "$whole_cpu" $((64 * turns)) 5000000
}

test_sampling_is_refused() {
	expect_error 125 'counted, but not sampled' pmuctl record -e cycles -- true
	expect_status 0 pmuctl record -- loop 100000
	expect_text 'sampling cpu-clock instead' err
	expect_text 'wrote 2[0-9] samples' err
}
