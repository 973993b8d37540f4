# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The software PMU, and machines that have no other.
# guest: --machine arm64-nopmu
# guest: --machine x86-nopmu

test_page_faults() {
	few=$(count pmuctl page-faults -- work faults 1000)
	many=$(count pmuctl page-faults -- work faults 3000)
	expect_near $((many - few)) 2000 10
	expect_near "$few" "$(count perf page-faults -- work faults 1000)" 10
	expect_near "$(count pmuctl page-faults -a -- work faults 3000)" "$many" 200
}

# The task's own count, from getrusage(), leaves out its last moments.
test_context_switches() {
	pmuctl stat -x, -o all.csv -e cs -- work sleeps 200 >own
	expect "$(cat own)" -ge 100
	expect_near "$(column 1 cs all.csv)" "$(cat own)" 15
	expect "$(count pmuctl cs -a -- work sleeps 200)" -ge 200
}

test_migrations() {
	expect "$(count pmuctl migrations -- taskset -c 0 work hops 50)" -ge 50
	expect "$(taskset -c 0 pmuctl stat -x, -e migrations -- work hops 50 2>&1 |
		cut -d, -f1)" -eq 50
	expect "$(count pmuctl migrations -a -- taskset -c 0 work hops 50)" -ge 50
}

test_cpu_clock_counts_each_cpu() {
	pmuctl stat -a -e cpu-clock -o both -- sleep 2
	expect_near "$(awk '/CPUs utilized/ { print $5 }' both)" 2 0.4
	pmuctl stat -C 1 -e cpu-clock -o one -- sleep 2
	expect_near "$(awk '/CPUs utilized/ { print $5 }' one)" 1 0.2
}

test_hardware_events_are_marked_as_not_supported() {
	expect_status 0 pmuctl stat -- true
	expect_text '<not supported> +cycles' err
	expect_text '[0-9] msec task-clock' err
	expect_text 'no hardware PMU' err
}

test_no_pmu_is_named_as_the_cause() {
	expect_error 125 'no hardware PMU.*cpu-clock' pmuctl stat -e cycles -- true
	expect_error 125 "no PMU 'power'" pmuctl stat -e power/energy-pkg/ -- true
	expect_error 125 'no hardware PMU.*cpu-clock' pmuctl record -e cycles -- true
	expect_status 0 pmuctl info
	expect_text 'no hardware PMU' out
	expect_status 0 pmuctl list --no-desc
	expect "$(grep -c Software out)" -eq 5
	expect "$(wc -l <out)" -eq 5
}

test_record_falls_back_to_cpu_clock_and_says_so() {
	expect_status 0 pmuctl record -- work shares 100
	expect_text 'sampling cpu-clock' err
	pmuctl report >ours
	perf report --stdio >theirs
	expect_text "event 'cpu-clock'" ours
	expect "$(awk '!/^#/ { print $NF; exit }' ours)" = sixty
	expect "$(share sixty ours)" = "$(share sixty theirs)"
}
