# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Arm's platform driver with an SPI for each CPU, and with nodes that it must refuse.
# QEMU cannot wire its PMU to an SPI, so the tests raise them in the GIC.
# guest: --icount --machine arm64-spi --cpus 4 --append initcall_blacklist=armv8_pmu_driver_init

# irq_of CPU: the tree gives it SPI 100 + CPU, and the GIC numbers SPIs from 32.
irq_of() {
	awk -v id=$((132 + $1)) '$NF == "pmuctl" && $(NF - 2) == id { print $1 + 0 }' /proc/interrupts
}

hold_the_pmus() {
	pmuctl stat -e cycles -o /dev/null -- sleep 1000 &
	await is_measuring $!
}

# expect_delivery CPU: three overflows, of which two are followed by the SPI.
expect_delivery() {
	overflow="taskset -c $1 loop 150000"
	raise="taskset -c 3 sh -c 'echo $(irq_of "$1") >$POKE/raise; sleep 0.01'"
	pmuctl record -C "$1" -e cycles:u -c 6400000 -- \
		sh -c "$overflow; $raise; $overflow; $raise; $overflow"
	expect "$(perf script -F cpu | xargs)" = "[00$1] [00$1]"
}

test_nodes_of_one_name_are_told_apart() {
	expect "$(pmuctl info | grep -A1 ^armv8 | xargs)" = \
		'armv8_pmuv3 CPUs 0-1 -- armv8_pmuv3_1 CPUs 2'
}

test_faulty_nodes_are_refused() {
	dmesg >log
	expect_text 'pmu-mixed: per-CPU interrupts and SPIs are mixed' log
	expect_text 'pmu-two-ppis: there is more than one per-CPU interrupt' log
	expect_text 'pmu-no-affinity: interrupt-affinity does not name a CPU for each SPI' log
	expect_text 'pmu-cpu-twice: interrupt-affinity names a CPU twice' log
	expect_text 'pmu-overlap: another PMU node has these CPUs' log
	expect "$(cd /sys/bus/platform/drivers/pmuctl && echo pmu*)" = 'pmu-first pmu-second'
	expect_status 125 pmuctl stat -C 3 -e cycles -- true
}

test_time_on_a_cpu_with_no_pmu_is_not_taken_for_turns() {
	pmuctl stat -x, -o all.csv -e cycles:u -- sh -c 'taskset -c 0 loop 100000; taskset -c 3 loop 900000' 2>err
	expect "$(column 5 cycles:u all.csv) $(column 7 cycles:u all.csv)" = '100.00 incomplete'
	expect "$(column 1 cycles:u all.csv)" -lt $((64 * 900000))
	expect_text 'a CPU with no PMU' err
}

test_each_spi_is_bound_to_its_cpu_while_it_is_needed() {
	expect "$(grep -c pmuctl /proc/interrupts)" -eq 0
	hold_the_pmus
	for cpu in 0 1 2; do
		irq=/proc/irq/$(irq_of $cpu)
		! echo 8 >"$irq/smp_affinity" || fail 'the interrupt could be moved'
		expect "$(cat "$irq/effective_affinity_list")" = $cpu
	done
	kill -s KILL $!
	wait $! || true
	expect "$(grep -c pmuctl /proc/interrupts)" -eq 0
}

test_an_spi_after_an_overflow_is_a_sample() {
	hold_the_pmus
	expect_delivery 1
	expect_delivery 2
}

test_an_spi_follows_its_cpu_offline_and_back() {
	hold_the_pmus
	eval "$(set_online 0 1)"
	expect "$(irq_of 1)" = ''
	eval "$(set_online 1 1)"
	expect_delivery 1
}

test_an_spi_with_no_overflow_is_a_stray() {
	hold_the_pmus
	before=$(strays_on 2)
	irq_of 2 >"$POKE/raise"
	sleep 0.01
	expect "$(strays_on 2)" -eq $((before + 1))
}
