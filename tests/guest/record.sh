# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# What record puts in its file, as perf reads it.
# guest: --icount
# guest: --icount --machine intel
# long: --icount --machine amd

# shellcheck source=tests/guest/recordings.sh
. "$HERE/recordings.sh"

test_each_event_has_its_own_period() {
	pmuctl record -c 320000 -e 'cycles/period=640000,name=mine/u,cpu-clock/freq=500/u' \
		-e task-clock:u -- loop 2000100
	perf evlist -F >events
	expect "$(xargs <events)" = \
		'mine: sample_period=640000 cpu-clock/freq=500/u: sample_freq=500 task-clock:u: sample_period=320000'
	# 128 million instructions, in as many nanoseconds
	perf script -F event >events
	expect "$(grep -c mine events)" -eq 200
	expect_near "$(grep -c task-clock events)" 400 5
	expect_near "$(grep -c cpu-clock events)" 64 2
}

test_times_are_those_of_the_monotonic_clock() {
	pmuctl record -k mono -e cycles:u -c 100000 -- guise_old timed 5 >bounds
	perf script --ns -F time,ip,sym | awk '/spin_old/ { print $1 + 0 }' OFMT=%.9f >stamps
	# The spinning lies between the two readings, and is sampled every 0.1 ms.
	expect_near "$(head -n 1 stamps)" "$(awk 'NR == 1 { printf "%.9f", $1 + 0.001 }' bounds)" 0.001
	expect_near "$(tail -n 1 stamps)" "$(awk 'NR == 2 { printf "%.9f", $1 - 0.001 }' bounds)" 0.001
	day=$(perf script -F tod | tail -n 1 | cut -d. -f1 | xargs)
	expect_near "$(date -d "$day" +%s)" "$(date +%s)" 5
}

# host FILE: the lines of its header that describe the machine.
host() {
	perf report --header-only -i "$1" |
		grep -E '^# (hostname|os release|arch|nrcpus|cpudesc|cpuid|total memory|clockid)'
}

test_the_header_says_what_that_of_perf_does() {
	perf record -q -k mono -B --no-bpf-event -e cpu-clock:u -o theirs -- true
	pmuctl record -e cpu-clock:u -- true
	host theirs >wanted
	expect "$(wc -l <wanted)" -ge 9
	expect "$(host perf.data)" = "$(cat wanted)"
	perf report --header-only >header
	expect_text '^# cmdline : pmuctl record -e cpu-clock:u -- true $' header
	expect_text "^# perf version : $(pmuctl --version)\$" header
}

test_perf_reads_chains_by_frame_pointer() {
	pmuctl record -e cycles:u --call-graph fp,9 -- guise_old spin 5
	perf evlist -v >attr
	expect_text 'sample_type: [A-Z|]*CALLCHAIN.*sample_max_stack: 9' attr
	if [ "$MACHINE" = arm64 ]; then
		expect_text 'sample_regs_user: 0x40000000' attr
	else
		expect "$(grep -c REGS_USER attr)" -eq 0
	fi
	expect_perf_share spin_old 100
}

test_perf_unwinds_copies_of_the_stack() {
	pmuctl record -e cycles:u --call-graph dwarf,4090 -g -- guise_old spin 5
	perf evlist -v >attr
	expect_text 'exclude_callchain_user: 1.*sample_stack_user: 4096' attr
	perf script -F ip,sym --no-inline >chains
	expect "$(grep -c spin_old chains)" -gt 50
	expect "$(grep -A 1 spin_old chains | grep -c ' main$')" -eq "$(grep -c spin_old chains)"
}

test_rings_for_stacks_fit_what_a_user_may_lock() {
	open_the_device
	use_own_cache
	expect_status 0 as_nobody prlimit --memlock=0 \
		pmuctl record --call-graph dwarf -- guise_old spin 5
	expect_text 'user mode only' err
	expect "$(wc -l <err)" -eq 2
	expect "$(number_before samples)" -gt 50
	expect_error 125 'use -m [0-9]+ or more' pmuctl record --call-graph dwarf -m 1 -- true
	expect_error 125 'use --call-graph fp,[0-9]+ or less' pmuctl record --call-graph fp,99999 true
}

test_chains_and_names_survive_a_kill() {
	# shellcheck disable=SC2016 # for the inner shell
	expect_status 137 pmuctl record -g -e cycles/name=mine/u -- \
		sh -c 'guise_old spin 10; sleep 2; kill -s KILL $PPID'
	expect_status 0 pmuctl report --no-children
	expect_text unfinished err
	expect_text "event 'mine'" out
	expect_share spin_old 100
	perf script --show-mmap-events >events
	expect_text 'MMAP2.* <[0-9a-f]{40}>\]: r-xp .*/guise_old$' events
}

test_chains_survive_a_full_disk() {
	mkdir small
	mount -t tmpfs -o size=64k tmpfs small
	expect_status 125 pmuctl record -g -e cycles:u -c 50000 -o small/data -- guise_old spin 30
	mv small/data perf.data
	umount small
	expect_text 'disk is full' err
	written=$(number_before samples)
	expect "$written" -gt 300
	expect "$(perf script -G -F ip | wc -l)" -eq "$written"
	expect_status 0 pmuctl report --no-children
	expect_text unfinished err
	expect_text "^# Samples: $written " out
	expect_share spin_old 100
}

test_throttled_time_is_in_the_last_line() {
	expect_status 0 pmuctl record -e cycles:u -c 2000 -m 4M -- loop 500000
	expect "$(number_before 'ms throttled' | cut -d. -f1)" -gt 0
	expect "$(number_before lost)" -eq 0
}
