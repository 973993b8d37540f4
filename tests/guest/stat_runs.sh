# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# stat's repeats, sets, phases and intervals. A turn of "loop" is 64 instructions.
# guest: --icount
# guest: --icount --machine intel

FOREVER=999999999999

# Runs of 1, 2 and 3 million turns: the mean is 2, and its error 1 / sqrt(3).
test_repeats_give_the_mean_and_its_error() {
	echo 1 >n
	# shellcheck disable=SC2016 # for the inner shell
	pmuctl stat -x, -o counts -r 3 -e instructions:u -- \
		sh -c 'read -r n <n; echo $((n + 1)) >n; exec loop ${n}000000'
	expect_near "$(column 1 instructions:u counts)" 128000000 500000
	expect_near "$(column 4 instructions:u counts | tr -d %)" 28.87 0.15
}

test_every_run_finds_the_same_input_and_limits() {
	seq 3 >input
	# shellcheck disable=SC2016 # for the inner shell
	pmuctl stat -o counts -r 2 -e cs -- sh -c 'echo $(cat) $(ls /proc/self/fd)' <input >seen
	expect "$(uniq -c seen | cut -c7-13)" = '2 1 2 3'
}

test_a_run_that_fails_gives_its_status_and_a_warning() {
	expect_status 3 pmuctl stat -r 3 -e cs -- sh -c 'test -e once || { touch once; exit 3; }'
	expect_text 'failed in 1 of 3 runs' err
	expect_text '\(3 runs\)' err
}

test_an_interrupted_repeat_is_left_out_of_the_mean() {
	# shellcheck disable=SC2016 # for the inner shell
	expect_status 143 pmuctl stat -x, -o counts -r 5 -e instructions:u -- sh -c \
		'echo >>runs; [ $(wc -l <runs) -lt 3 ] || { kill $PPID; exec sleep 99; }; loop 1000000'
	expect_text 'run 3 of 5 was cut short.* first 2$' err
	expect_near "$(column 1 instructions:u counts)" 64000000 2000000
}

test_repeats_end_with_the_named_process() {
	sleep 1000 &
	expect_status 0 pmuctl stat -r 5 -e cs -p $! -- \
		sh -c "test -e once && kill $! && sleep 0.1; touch once"
	expect_text 'run 2 of 5 was cut short' err
}

test_exact_counts_each_event_in_a_run_that_has_room() {
	events=$(repeat $((2 * ROOM + 1)) instructions:u)
	alone=$(count pmuctl instructions:u -- loop 100000)
	pmuctl stat -x, -o counts --exact -e "$events" -- loop 100000
	expect "$(grep , counts | cut -d, -f1,5 | uniq -c | xargs)" = "$((2 * ROOM + 1)) $alone,100.00"
	pmuctl stat -o counts --exact -r 2 -e "$events" -- sh -c 'echo >>six'
	pmuctl stat -o counts --exact -e "$(repeat "$ROOM" instructions:u),cs" -- sh -c 'echo >>one'
	expect "$(wc -l <six) $(wc -l <one)" = '6 1'
}

test_exact_keeps_groups_and_metrics_whole() {
	group="{$(repeat $((ROOM / 2 + 1)) instructions:u)}"
	pmuctl stat -x, -o counts --exact -e "$group,$group,$group" -- sh -c 'echo >>three'
	pmuctl stat -x, -o counts --exact -e instructions:e,instructions -- sh -c 'echo >>two'
	expect "$(wc -l <three) $(wc -l <two) $(grep -c ',100.00,' counts)" = '3 2 2'
	pmuctl stat -j -o counts --exact -e "$(repeat "$ROOM" instructions)" -M ipc -- loop 100000
	expect_text '"1.000000", "metric-unit" : "[a-z ]* ipc", .*"metric-state" : "exact"' counts
}

test_a_timeout_ends_the_command() {
	expect_status 0 pmuctl stat -x, -o counts -e task-clock --timeout 50 -- loop $FOREVER
	expect_near "$(column 1 task-clock counts)" 50 10
	expect_status 0 pmuctl stat -x, -o counts -e cpu-clock -a --timeout 20.5 -r 2
	expect_near "$(column 1 cpu-clock counts)" 25 5
}

test_a_delay_leaves_out_the_start() {
	pmuctl stat -x, -o counts -e task-clock -D 40 -- loop 1562500
	expect_near "$(column 1 task-clock counts)" 60 10
	pmuctl stat -x, -o counts -e task-clock -D 10-30,50-70 -- loop 1562500
	expect_near "$(column 1 task-clock counts)" 40 10
	expect_near "$(column 6 task-clock counts)" 1 0.1
	expect_status 0 pmuctl stat -e cs -D 100000 -I 10 --summary -- true
	expect_text 'never switched on' err
	expect_text '<not counted>' err
}

# Of 4 million turns, 1 million are in the phases.
# shellcheck disable=SC2016 # for the inner shell
PHASES='say() { echo $1 >ctl; head -c 5 ack >>answers; }
	loop 1000000; say enable; loop 600000; say disable; loop 1000000; say ping
	say enable; say enable; loop 400000; say disable; loop 1000000'

test_a_program_switches_counting_on_for_its_phases() {
	mkfifo ctl ack
	for tool in perf pmuctl; do
		rm -f answers
		counted=$(count $tool instructions:u -D -1 --control fifo:ctl,ack -- sh -c "$PHASES")
		expect_near "$counted" 66000000 2000000
		mv answers $tool
	done
	cmp perf pmuctl
	expect_near "$(count pmuctl instructions:u -D -1 --control fd:5,6 -- sh -c "$PHASES" \
		5<>ctl 6<>ack)" 66000000 2000000
}

test_a_program_switches_recording_on_for_its_phases() {
	mkfifo ctl ack
	for mode in -N --overwrite; do
		expect_status 0 pmuctl record $mode -e cycles:u -c 500000 -D -1 \
			--control fifo:ctl,ack -- sh -c "$PHASES"
		expect_near "$(perf script -F comm | grep -c loop)" 128 3
	done
	pmuctl record -e cycles:u -c 500000 -D 40 -- loop 1562500
	expect_near "$(perf script -F comm | grep -c loop)" 120 20
}

test_stop_ends_the_measurement() {
	mkfifo ctl
	expect_status 0 pmuctl stat -e cs --control fifo:ctl -- \
		sh -c 'echo enable cs >ctl; echo stop >ctl; exec sleep 1000'
	expect_text "ignoring the control command 'enable cs'" err
	expect_text '[0-9] +cs' err
}

# sums: of each event's intervals, and their number, unless a summary differs from it.
sums() {
	awk -F, '$1 == "summary" { if (sum[$4] != $2) print "not", $0; next }
		NF > 1 { sum[$4] += $2; nr[$4]++ }
		END { for (event in sum) printf "%s %.0f %d\n", event, sum[event], nr[event] }' counts
}

test_the_intervals_add_up_exactly_to_the_total() {
	alone=$(count pmuctl instructions:u -- loop 1000000)
	pmuctl stat -x, -o counts -I 0.1 --summary -e instructions:u -- loop 1000000
	figure "at 100 us, the event, its sum and its intervals: $(sums)"
	expect "$(sums | cut -d' ' -f1,2)" = "instructions:u $alone"
	expect "$(sums | cut -d' ' -f3)" -ge 600
}

test_unscaled_intervals_add_up_under_multiplexing() {
	events=$(for n in $(seq $((2 * ROOM))); do echo "instructions/name=i$n/u"; done | paste -sd,)
	pmuctl stat -x, -o counts -I 1 --summary --no-scale -e "$events" -- loop 1000000
	expect "$(sums | grep -c '^i[0-9]* [1-9]') $(sums | wc -l)" = "$((2 * ROOM)) $((2 * ROOM))"
	expect_text '<not counted>' counts
}

test_a_count_of_intervals_ends_the_run() {
	expect_status 0 pmuctl stat -x, -o counts -I 0.5 --interval-count 20 --summary \
		-e instructions:u -- loop $FOREVER
	expect "$(sums | cut -d' ' -f1,3)" = 'instructions:u 20'
	expect_near "$(grep -v summary counts | tail -n 1 | cut -d, -f1)" 0.010 0.002
}

test_short_intervals_do_not_wake_the_reader() {
	pmuctl stat -x, -o counts -I 0.1 -e instructions:u -- \
		sh -c "loop 4000000; grep ^voluntary /proc/\$PPID/status >switches"
	figure "$(wc -l <counts) intervals; the reader's $(cat switches)"
	expect "$(wc -l <counts)" -gt 2000
	expect "$(cut -f2 switches)" -lt 40
}
