# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The example driver: a PMU from another module, with narrow counters and no interrupt.
# guest: --icount
# guest: --icount --machine intel

NS=example/nanoseconds/ US=example/microseconds/ MS=example/milliseconds/
# A command's start and end, which its sleep leaves out.
SLACK_MS=20

unload() {
	[ ! -d /sys/module/pmuctl_example ] || rmmod pmuctl_example
}
trap unload EXIT

# load [PARAMETER]
load() {
	unload
	insmod "$HERE/pmuctl_example.ko" "$@"
}

test_it_is_listed_with_its_events() {
	load
	expect "$(pmuctl list | awk '/^ *example\// { print $1 }' | sort | xargs)" = "$US $MS $NS"
	expect_status 0 pmuctl info
	expect_text '4 general \(32 bits\)$' out
	expect "$(cat /sys/module/pmuctl_example/parameters/scope)" = package
}

# Nanoseconds wrap 23 times in that.
test_it_counts_at_its_rates_across_wraps() {
	for scope in cpu package; do
		load scope=$scope
		pmuctl stat -x, -o all.csv -a -e "$NS,$US,$MS" -- sleep 100
		expect_near "$(column 1 $NS all.csv)" 100e9 ${SLACK_MS}e6
		expect_near "$(column 1 $US all.csv)" 100e6 ${SLACK_MS}e3
		expect_near "$(column 1 $MS all.csv)" 100e3 $SLACK_MS
		expect "$(column 2 $US all.csv) $(column 5 $NS all.csv)" = 'us 100.00'
	done
}

test_twice_as_many_events_take_turns_and_scale_to_the_truth() {
	for scope in cpu package; do
		load scope=$scope
		pmuctl stat -x, -o all.csv -a -e "$(repeat 4 "$NS,$US")" -- sleep 10
		expect "$(grep -c example/ all.csv)" -eq 8
		for count in $(column 1 $NS all.csv); do
			expect_near "$count" 10e9 0.2e9
		done
		for count in $(column 1 $US all.csv); do
			expect_near "$count" 10e6 0.2e6
		done
		for coverage in $(column 5 $NS all.csv) $(column 5 $US all.csv); do
			expect_near "$coverage" 50 2.5
		done
	done
}

# An instruction takes a nanosecond. The loop is longer than a wrap, and the sleep too.
test_with_the_scope_of_a_cpu_it_follows_a_task() {
	load scope=cpu
	expect_near "$(count pmuctl $NS -- sh -c 'sleep 10; exec loop 70000000')" 4480e6 45e6
}

test_it_cannot_be_unloaded_while_in_use() {
	load
	expect_status 1 pmuctl stat -a -e $NS -- rmmod pmuctl_example
	expect_text 'temporarily unavailable|in use' err
	expect_status 0 pmuctl stat -a -e cycles -- rmmod pmuctl_example
	expect "$(pmuctl info | grep -c example)" -eq 0
}

test_bad_uses_of_it_are_refused() {
	load
	expect_error 125 'not sampled' pmuctl record -a -e $NS -- true
	expect_error 125 'more counters' pmuctl stat -a -e "{$(repeat 5 $NS)}" -- true
	expect_error 125 'spans two' pmuctl stat -a -e "{cycles,$NS}" -- true
	! load scope=galaxy 2>/dev/null || fail 'it took an unknown scope'
}
