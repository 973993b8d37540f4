# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Two kinds of core, and two packages. Even CPUs are the big ones.
# guest: --machine intel-hybrid --cpus 4 --packages 2

# shellcheck source=tests/guest/figures.sh
. "$HERE/figures.sh"

test_each_kind_of_core_is_a_pmu() {
	expect "$(pmuctl info | grep -A1 ^cpu_ | xargs)" = 'cpu_core CPUs 0,2 -- cpu_atom CPUs 1,3'
}

test_a_generic_event_sums_both_kinds() {
	# shellcheck disable=SC2016 # for the inner shell
	script='taskset -c 0 loop "$0"; taskset -c 1 loop "$0"; taskset -c 3 loop "$0"'
	for turns in 0000001 1000001; do
		taskset -c 0 pmuctl stat -x, -o $turns.csv \
			-e branches:u,cpu_core/branches/u,cpu_atom/branches/u -- sh -c "$script" $turns
	done
	for pair in branches:u=3 cpu_core/branches/u=1 cpu_atom/branches/u=2; do
		expect_near $(($(column 1 "${pair%=*}" 1000001.csv) - $(column 1 "${pair%=*}" 0000001.csv))) \
			"${pair#*=}e6" 1000
		expect "$(column 5 "${pair%=*}" 1000001.csv)" = 100.00
	done
}

# A big core has 4 slots in a cycle, and a small one 5.
test_top_down_is_for_each_kind_of_core() {
	pmuctl stat -j -o counts -M topdown,ipc -- \
		sh -c 'taskset -c 0 loop 1000000; taskset -c 1 loop 1000000'
	expect_metrics 0.01 ipc=1 cpu_core/frontend_bound/=10 cpu_core/backend_bound/=37.5 \
		cpu_core/retiring/=31.25 cpu_core/bad_speculation/=21.25 \
		cpu_atom/frontend_bound/=10 cpu_atom/backend_bound/=30 cpu_atom/retiring/=25 \
		cpu_atom/bad_speculation/=35
}

test_a_software_event_keeps_to_the_cores_of_its_group() {
	pmuctl stat -x, -o all.csv -a -e '{cpu_atom/cycles/,cpu-clock}' -- sleep 0.5
	expect "$(column 5 cpu-clock all.csv)" = 100.00
	expect_near "$(column 6 cpu-clock all.csv)" 2 0.3
	expect_error 125 'does not serve CPU 1' pmuctl stat -C 0,1 -e cpu_core/cycles/ true
}

test_both_kinds_sample() {
	for cpu in 2 3; do
		expect_status 0 taskset -c $cpu pmuctl record -e cycles:u -c 6400000 -- loop 5050000
		expect_text 'wrote 50 samples' err
	done
}

# With rdpmc open to all, perf zeroes the counters that it used when their CPU next
# changes address space. CPU 2 is idle between the watchdog's parking and the start.
test_perf_wipes_its_counters_before_we_count() {
	taskset -p 1 $$ >/dev/null
	echo 2 >/sys/devices/cpu_core/rdpmc
	echo 1 >"$WATCHDOG"
	expect_status 0 pmuctl stat -x, -o all.csv -C 2 -e "$(repeat 6 cycles:u)" -- \
		taskset -c 2 loop 1000000
	echo 1 >/sys/devices/cpu_core/rdpmc
	taskset -p f $$ >/dev/null
	expect_near "$(column 1 cycles:u all.csv | uniq)" 64000000 200000
}

# watts OPTION...: the first package draws 200, and the second 400.
watts() {
	pmuctl stat -x, -o energy.csv -e power/energy-pkg/ "$@"
	column 6 power/energy-pkg/ energy.csv
}

test_energy_counts_once_in_each_package() {
	expect_near "$(watts -a -- sleep 1)" 600 30
	expect_near "$(watts -C 0,1 -- sleep 1)" 200 10
	expect_near "$(watts -C 3 -- sleep 1)" 400 20
}

test_energy_outlasts_a_cpu_but_not_its_package() {
	expect_near "$(watts -C 2 -- sh -c "$(set_online 0 2) sleep 1; $(set_online 1 2)")" 400 20
	watts -a -- sh -c "$(set_online 0 2 3) $(set_online 1 2 3)" 2>err
	expect_text 'all the CPUs that share one count were offline' err
	expect "$(column 7 power/energy-pkg/ energy.csv)" = incomplete
}

test_a_cpu_that_comes_online_is_claimed() {
	eval "$(set_online 0 3)"
	expect_status 0 pmuctl record -e cycles:u -c 6400000 -- \
		sh -c "$(set_online 1 3) exec taskset -c 3 loop 5050000"
	expect_text 'wrote 50 samples' err
	expect_perf_to_work
}

# cpus_of PMU
cpus_of() {
	pmuctl info | grep -A1 "^$1" | awk '$1 == "CPUs" { print $2 }'
}

serves() {
	[ "$(cpus_of "$1")" = "$2" ]
}

test_a_cpu_that_was_offline_at_load_joins_its_kind() {
	eval "$(set_online 0 2 3)"
	reload
	expect "$(cpus_of cpu_core) $(cpus_of cpu_atom)" = '0 1'
	pmuctl stat -x, -o all.csv -e branches:u,cpu_core/branches/u,cpu_atom/branches/u -- \
		sh -c "$(set_online 1 2 3) taskset -c 2 loop 10000000; taskset -c 3 loop 20000000"
	expect "$(cpus_of cpu_core) $(cpus_of cpu_atom)" = '0,2 1,3'
	for pair in branches:u=30 cpu_core/branches/u=10 cpu_atom/branches/u=20; do
		expect_near "$(column 1 "${pair%=*}" all.csv)" "${pair#*=}e6" 300000
		expect "$(column 5 "${pair%=*}" all.csv)" = 100.00
	done
}

test_a_kind_that_was_offline_at_load_is_registered() {
	eval "$(set_online 0 1 3)"
	reload
	expect "$(cpus_of cpu_atom)" = ''
	# It is too late for this monitor, which must not pass its count off as whole.
	taskset -c 0 pmuctl stat -x, -o early.csv -e branches:u -- \
		sh -c "$(set_online 1 3 1) taskset -c 3 loop 1000000"
	expect "$(column 7 branches:u early.csv)" = incomplete

	await serves cpu_atom 1,3
	expect_status 0 taskset -c 3 pmuctl record -e cycles:u -c 6400000 -- loop 5050000
	expect_text 'wrote 50 samples' err
	expect_perf_to_work
}
