# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# What the main Intel and AMD drivers do beyond Arm's. Rates are those of tests/vm/qemu.
# guest: --icount --machine intel
# guest: --icount --machine amd

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_entry

# expect_rates EVENT:COUNT...: together, what 1,024 more turns add to each. An
# event that comes once in so many instructions is rounded at each switch.
expect_rates() {
	events=$(printf '%s\n' "$@" | sed 's/:.*/:u/' | paste -sd,)
	pmuctl stat -x, -o short.csv -e "$events" -- loop 0001
	pmuctl stat -x, -o long.csv -e "$events" -- loop 1025
	for pair; do
		long=$(column 1 "${pair%:*}:u" long.csv) short=$(column 1 "${pair%:*}:u" short.csv)
		(expect_near $((long - short)) "${pair#*:}" 3) || fail "that was for $pair"
	done
}

test_generic_and_cache_events() {
	expect_rates branch-misses:64 cache-references:2048 cache-misses:256 ref-cycles:32768 \
		L1-dcache-loads:16384 branch-loads:1024
}

# Cycles with no branch; with two; and a code as libpfm4 prints it.
test_the_fields_of_a_raw_event() {
	[ "$MACHINE" = intel ] && branches=c4 || branches=c2
	expect_rates "r18000$branches:64512" "r20000$branches:0" r5300c0:65536
}

test_events_with_special_needs() {
	if [ "$MACHINE" = intel ]; then
		# Two off-core registers, a constraint, and slots on a fixed counter.
		expect_rates LLC-loads:1024 LLC-load-misses:128 r81d0:16384 r400:262144
		expect_error 125 'more counters' pmuctl stat -e '{r81d0,r81d0,r81d0,r81d0,r81d0}' true
		expect_error 125 'r1cd is not supported' pmuctl stat -e r1cd true
		# A change to their own registers spoils them, and no other.
		pmuctl stat -o counts -e ref-cycles,LLC-loads,branches -- \
			sh -c "for msr in 38d 1a6 1a7; do echo \$msr 0 >$POKE/msr; done" 2>err
		expect_text '<spoiled> +ref-cycles' counts
		expect_text '<spoiled> +LLC-loads' counts
		expect_text '[0-9] +branches' counts
	else
		# Pairs, which leave two counters, and an event of 12 bits.
		expect_rates branches:1024 r103:2097152 r203:2097152 r100000120:32768
		expect_error 125 'more counters' pmuctl stat -e '{r3,r3,r3,cycles}' true
		expect_status 0 pmuctl record -e r103:u -c 2048000 -- loop 100100
		expect "$(cat err)" = 'pmuctl: wrote 100 samples to perf.data (0 lost, 0.000 ms throttled)'
		# A pair that has gone must not extend its counter's next event.
		pmuctl stat -o /dev/null -e cycles -- sh -c \
			"pmuctl stat -o /dev/null -e r103 -- cat $POKE/registers >during; cat $POKE/registers >after"
		expect "$(grep -c f004000ff during after | xargs)" = 'during:1 after:0'
	fi
}

test_an_event_that_stands_still_is_not_supported_by_any_name() {
	reload
	echo 0 >"$POKE/cpi"
	pmuctl stat -x, -o all.csv -e "cycles,$RAW_CYCLES:u,instructions:u" -- loop 1000
	echo 1 >"$POKE/cpi"
	reload
	expect "$(cut -d, -f1 all.csv | tail -n 3 | xargs)" = '<not supported> <not supported> 64036'
}

test_too_short_a_period_is_raised() {
	expect_status 0 pmuctl record -e cycles:u -c 1 -- loop 1
	expect_text 'raising the period of cycles:u to 2,' err
}

test_firmware_that_counts_is_named_and_left_alone() {
	write_msr "$SELECT" 4300c0
	expect_error 125 'firmware holds the counters of CPU 0' pmuctl stat -e cycles -- true
	expect_status 0 pmuctl stat -- true
	expect_text 'software events only.*firmware' err
	expect "$(cat "$POKE/counting")" = 1
	write_msr "$SELECT" 0
	pmu_is_free
}

test_the_unprivileged_cannot_keep_the_watchdog_parked() {
	open_the_device
	echo 1 >"$WATCHDOG"
	pmuctl stat -a -e cycles &
	await is_measuring $!
	expect_error 125 'watchdog holds the counters; run as root' \
		as_nobody pmuctl stat -e cycles -- true
	expect_status 0 as_nobody pmuctl info
	expect_text 'watchdog holds the counters; run as root' out
	expect_status 0 as_nobody pmuctl stat -e task-clock -- true
	expect_status 0 pmuctl stat -e cycles -- true
}

test_a_cleared_global_control_spoils_every_count() {
	pmuctl stat -x, -o outer.csv -a -e instructions -- \
		pmuctl stat -o inner -e cycles,task-clock -- sh -c "echo $CONTROL 0 >$POKE/msr" 2>err
	expect "$(column 1 instructions outer.csv)" = '<spoiled>'
	expect_text '<spoiled> +cycles' inner
	expect_text '[0-9] msec task-clock' inner
	expect_text 'something else changed the counters' err
}

test_spoiled_samples_are_reported() {
	expect_status 0 pmuctl record -e branches:u -c 1000000000 -- \
		sh -c "echo $COUNTER 0 >$POKE/msr; loop 100000"
	expect_text 'samples of branches:u are spoiled' err
}

# KVM does that on AMD, and perf's NMI handler on Intel.
test_a_global_control_that_is_set_whole_does_no_harm() {
	alone=$(count pmuctl instructions:u -- loop 3000000)
	while :; do write_msr "$CONTROL" "$ALL_COUNTERS"; sleep 0.005; done &
	expect "$(count pmuctl instructions:u -- loop 3000000)" -eq "$alone"
	expect_status 0 pmuctl record -e cycles:u -c 640000 -- loop 3000100
	expect "$(cat err)" = 'pmuctl: wrote 300 samples to perf.data (0 lost, 0.000 ms throttled)'
}

# The emulator keeps its own count of interrupts that come after their counter has stopped.
test_late_nmis_are_counted_as_strays() {
	ours=$(strays_on 0) truth=$(cat "$POKE/strays")
	echo 10000 >"$POKE/lateness"
	expect_status 0 pmuctl record -e cycles -c 50000 -- work sleeps 2000
	echo 0 >"$POKE/lateness"
	truth=$(($(cat "$POKE/strays") - truth))
	figure "$truth NMIs came after their counter had stopped"
	expect $truth -gt 10
	# A few are so late that the counter runs again, or so early that it is still unread.
	expect_near $(($(strays_on 0) - ours)) $truth $((truth / 10))
}

# expect_watts EVENT WATTS FILE [MS]: to within that time; the counter steps each millisecond.
expect_watts() {
	expect "$(column 2 "$1" "$3")" = Joules
	expect_near "$(column 1 "$1" "$3")" "$(column 4 "$1" "$3" | awk -v watts="$2" '
		{ printf "%.2f", $1 * watts / 1e9 }')" "$(($2 * ${4-1} + 10))e-3"
}

# The package wraps every 1,311 seconds on Intel, and every 328 on AMD.
test_energy_is_watts_times_time_across_wraps() {
	pmuctl stat -x, -o energy.csv -e power/energy-pkg/ -- sleep 2700
	figure "$(column 1 power/energy-pkg/ energy.csv) J in" \
		"$(column 4 power/energy-pkg/ energy.csv) ns at 200 W"
	expect_near "$(column 4 power/energy-pkg/ energy.csv)" 2700e9 1e9
	# The guest has calibrated its clock to a few parts in a million.
	expect_watts power/energy-pkg/ 200 energy.csv 10
	expect_near "$(column 6 power/energy-pkg/ energy.csv)" 200 0.01
}

test_the_energy_domains_are_those_of_perf() {
	events=$(pmuctl list | awk '/^ *power\// { print $1 }' | sort)
	expect "$events" = "$(find /sys/devices/power/events -type f ! -name '*.*' |
		sed 's,.*/\(.*\),power/\1/,' | sort)"
	pmuctl stat -x, -o energy.csv -a -e "$(echo "$events" | paste -sd,)" -- sleep 10
	for event in $events; do
		case $event in
		*pkg/) expect_watts "$event" 200 energy.csv ;;
		*cores/) expect_watts "$event" 120 energy.csv ;;
		*) expect_watts "$event" 25 energy.csv ;;
		esac
	done
}

test_energy_counts_beside_the_events_of_a_task() {
	alone=$(count pmuctl instructions:u -- loop 3000000)
	pmuctl stat -x, -o both.csv -e '{POWER/Energy-Pkg/,task-clock},cpu/instructions/u' \
		-- loop 3000000 2>err
	expect_text 'not the target alone' err
	expect_watts POWER/Energy-Pkg/ 200 both.csv
	expect "$(column 1 cpu/instructions/u both.csv)" -eq "$alone"
	expect_near "$(column 1 task-clock both.csv)" 192 2
}

test_energy_events_of_perf_work_while_we_count() {
	pmuctl stat -x, -o ours.csv -e cycles,power/energy-pkg/ -- \
		perf stat -x, -o perf.csv -a -e power/energy-pkg/,cpu-clock -- sleep 1
	expect_watts power/energy-pkg/ 200 perf.csv
	expect_watts power/energy-pkg/ 200 ours.csv
	expect_near "$(column 1 cpu-clock perf.csv)" 1000 20
	# And the other way round.
	perf stat -o /dev/null -a -e power/energy-pkg/,cpu-clock -- pmuctl stat -e cycles -- true
}

test_bad_uses_of_energy_are_named() {
	open_the_device
	expect_error 125 'power/energy-pkg/: no permission.*CAP_PERFMON' \
		as_nobody pmuctl stat -e power/energy-pkg/ -- true
	expect_error 125 'not sampled' pmuctl record -e power/energy-pkg/ -- true
	expect_error 125 'leave out the modifier' pmuctl stat -e power/energy-pkg/u -- true
	expect_error 125 "power has no event 'energy-gpu'" pmuctl stat -e power/energy-gpu/ -- true
	expect_error 125 'spans two' pmuctl stat -e '{cycles,power/energy-pkg/}' -- true
}
