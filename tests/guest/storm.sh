# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Sampling as fast as can be asked for, by interrupt and by NMI.
# guest: --cpus 2
# guest: --machine intel
# guest: --machine amd
# guest: --kernel debug --append irqchip.gicv3_pseudo_nmi=1

expect_throttling() {
	expect_text 'sampling was throttled' err
	expect_text ', [0-9.]*[1-9][0-9.]* ms throttled\)$' err
}

test_a_period_of_one_is_throttled() {
	expect_status 0 pmuctl record -a -c 1 -o /dev/null -- work shares 5
	expect_throttling
	expect_status 0 pmuctl record -c 1 -- work sleeps 100
	expect_throttling
	expect_status 0 pmuctl report
	expect_text 'throttled [0-9]+ times' err
}

test_every_cpu_gets_its_work_done_under_a_period_of_one() {
	expect_status 0 pmuctl record -a -g -c 1 -o /dev/null -- sh -ec \
		'taskset 1 work shares 10 & taskset 2 work shares 10; wait $!'
	expect_throttling
}

test_no_period_stops_the_machine() {
	for period in 100 3000 10000 30000 100000; do
		expect_status 0 pmuctl record -a -c $period -o /dev/null -- work shares 2
	done
}

# One such clock is just within the limit, if the emulator keeps up. Two never are.
test_the_fastest_clocks_are_throttled() {
	expect_status 0 pmuctl record -e cpu-clock,task-clock -F max -o /dev/null -- work shares 50
	expect_throttling
}

test_samples_land_with_interrupts_off_only_by_nmi() {
	pmuctl record -e cycles:k -c 5000011 -- sh -c "echo 200000000 >$POKE/spin"
	pmuctl report >ours
	figure "$(share spin_with_interrupts_off ours)% of the samples had interrupts off"
	if [ "$MACHINE" != arm64 ] || grep -q pseudo_nmi=1 /proc/cmdline; then
		expect_text '^ +([2-9][0-9]|100)\..* spin_with_interrupts_off$' ours
	else
		expect "$(share spin_with_interrupts_off ours)" = 0
	fi
}
