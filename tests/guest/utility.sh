# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The utility's options, statuses and errors.
# guest: --cpus 2
# guest: --machine intel
# long: --machine amd

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_abi

test_info_describes_the_pmu() {
	expect_status 0 pmuctl info
	expect_text "$INVENTORY" out
	expect_text 'CPUs +0-1$' out
	expect_text "held by +$METHOD" out
}

test_csv_has_the_columns_of_perf() {
	for tool in perf pmuctl; do
		$tool stat -x ';' -o $tool.csv -e task-clock,faults,cycles,branches -- true
		sed -E 's/^# started on .*/started/; s/[0-9]+/9/g; s,[KM]/sec,/sec,' $tool.csv >$tool
	done
	diff perf pmuctl
}

test_the_default_events() {
	expect_status 0 pmuctl stat -x, -- echo hello
	expect "$(cat out)" = hello
	expect "$(cut -d, -f3 err | xargs)" = \
		'task-clock context-switches cpu-migrations page-faults cycles instructions branches branch-misses'
}

test_the_status_passes_through_and_the_results_are_kept() {
	expect_status 7 pmuctl stat -e cycles -- sh -c 'exit 7'
	expect_text '[0-9] +cycles' err
	# shellcheck disable=SC2016 # for the inner shell
	expect_status 139 pmuctl record -e cycles:u -- sh -c 'work shares 10; kill -s SEGV $$'
	pmuctl report >ours
	expect_text sixty ours
}

test_a_command_that_cannot_start_costs_no_file() {
	echo new >perf.data
	echo old >perf.data.old
	echo counts >counts
	for command in 'stat -o counts' record; do
		# shellcheck disable=SC2086 # a command and its option
		expect_error 127 'not found' pmuctl $command -- no-such-program
		# shellcheck disable=SC2086
		expect_error 126 'Permission denied' pmuctl $command -- ./perf.data
	done
	expect "$(cat perf.data perf.data.old counts | xargs)" = 'new old counts'
	expect "$(find . -type f | wc -l)" -eq 5
}

test_an_existing_recording_is_kept_as_old() {
	echo first >mine
	pmuctl record -o mine -- true
	expect "$(cat mine.old)" = first
	expect "$(head -c 8 mine)" = PERFILE2
	expect "$(stat -c %a mine)" = 600
}

test_a_link_is_written_through() {
	mkdir far
	echo first >far/real
	ln -s far/real link
	pmuctl record -o link -- true
	expect "$(readlink link) $(cat far/real.old) $(head -c 8 far/real)" = 'far/real first PERFILE2'
	pmuctl record -e cycles:u -o /dev/stdout -- true >redirected
	test -L /dev/stdout
	expect_status 0 pmuctl report -i redirected
}

test_too_high_a_frequency_is_lowered() {
	expect_status 0 pmuctl record -e cycles:u -F 100001 -- true
	expect_text 'lowering the frequency to 100000' err
	perf evlist -F | grep -q 'sample_freq=100000$'
}

test_stat_replaces_its_output() {
	seq 1000 >counts
	pmuctl stat -x, -e cycles -o counts -- true
	expect "$(wc -l <counts)" -eq 3
	pmuctl stat -o counts -- sh -c 'echo result >>counts'
	expect_text '^result$' counts
}

test_ctrl_c_finishes_properly() {
	pmuctl stat -e cycles -x, -o counts &
	await is_measuring $!
	kill -s INT $!
	wait $!
	expect "$(column 1 cycles counts)" -gt 0

	pmuctl record -e cycles:u &
	await is_measuring $!
	work shares 20
	kill -s INT $!
	wait $!
	expect_status 0 perf report --stdio
	expect "$(cat err)" = ''
	expect_text sixty out
}

test_a_signal_reaches_the_command() {
	for signal in INT TERM; do
		pmuctl stat -e cycles -x, -o counts -- sleep 1000 &
		await is_measuring $!
		kill -s $signal $!
		expect_status 143 wait $!
		expect "$(column 1 cycles counts)" -gt 0
	done
}

test_the_command_inherits_nothing_of_ours() {
	show='ls /proc/self/fd; grep -E "^Sig(Blk|Ign)" /proc/self/status'
	expect "$(pmuctl stat -o counts -- sh -c "$show")" = "$(sh -c "$show")"
	expect "$(pmuctl record -- sh -c "$show")" = "$(sh -c "$show")"
}

test_it_ends_when_the_named_processes_do() {
	mkfifo gate
	sh -c 'read -r line <gate; work faults 2000' &
	first=$!
	sh -c 'read -r line <gate; work faults 3000' &
	pmuctl stat -x, -o counts -e faults -p "$first, $!,$first" &
	await is_measuring $!
	printf '\n\n' >gate
	wait $!
	expect_near "$(column 1 faults counts)" 5000 400
}

has_two_threads() {
	grep -q '^Threads:.2$' "/proc/$1/status"
}

# brood_faults TOOL OPTION...: of two threads that are there already, and one that is not.
brood_faults() {
	work brood 2000 <>gate &
	brood=$!
	await has_two_threads $brood
	"$@" -x, -o counts -e faults -p $brood -- \
		sh -c "printf '\n\n\n' >gate; while grep -qs . /proc/$brood/maps; do sleep 0.1; done"
	wait $brood
	column 1 faults counts
}

test_no_inherit_leaves_out_new_threads_and_children() {
	mkfifo gate
	expect_near "$(brood_faults pmuctl stat)" 6000 100
	expect_near "$(brood_faults pmuctl stat -i)" 4000 100
	expect_near "$(brood_faults perf stat -i)" 4000 100
	expect "$(count pmuctl faults --no-inherit -- sh -c 'work faults 3000; true')" -lt 500
	expect_error 125 'process 99999: there is no such task' pmuctl stat -i -p 99999

	pmuctl record -e cycles:u -c 100000 -i -- sh -c 'work threads 1; exec work shares 5'
	perf script -F comm >names
	expect_text work names
	expect "$(grep -c helper names)" -eq 0
}

test_only_the_named_cpus_count() {
	expect "$(count pmuctl faults -C 1 -- taskset -c 1 work faults 3000)" -ge 3000
	expect "$(count pmuctl faults -C 0 -- taskset -c 1 work faults 3000)" -lt 500
}

test_bad_input_is_named() {
	expect_error 125 "unknown event 'cycle'" pmuctl stat -e cycle -- true
	expect_error 125 "bad CPU list '1-0'" pmuctl stat -C 1-0 -- true
	expect_error 125 'CPU 2 is absent' pmuctl stat -C 0-2 -- true
	expect_error 125 'process 99999: there is no such task' pmuctl stat -p 99999
	expect_error 125 'faults: .*not sampled' pmuctl record -e faults -- true
	expect_error 125 'faults:u: .*leave out' pmuctl stat -e faults:u -- true
	expect_error 125 'use -c 10000 or more' pmuctl record -e cpu-clock -c 1 -- true
	expect_error 125 'use -m 262144 or less' pmuctl record -m 2G -- true
	expect_error 125 "$RAW_REFUSED: .*manual" pmuctl stat -e "$RAW_REFUSED" -- true
	expect_error 125 'more counters' pmuctl stat -e "{$(repeat 10 cycles)}" true
	expect_error 125 'nearest that will do is --rotate' pmuctl stat --rotate 0.001 -- true
	expect_error 125 'nearest that will do is --rotate' pmuctl record --rotate 9999999 -- true
	expect_error 125 "no PMU 'uncore'" pmuctl stat -e uncore/clock/ -- true
	expect_error 125 'does not take this event' pmuctl stat -e software/cycles/,cs -- true
	expect_error 125 'cannot write no/file' pmuctl record -o no/file -- true
}

test_no_module() {
	rmmod pmuctl
	for command in info list 'stat true' 'record true'; do
		# shellcheck disable=SC2086 # a command and its operand
		expect_error 125 'not loaded.*pmuctl-load' pmuctl $command
	done
	modprobe pmuctl
}

test_a_full_disk_is_found_before_the_command_runs() {
	expect_error 125 'disk is full' pmuctl stat -o /dev/full -- touch ran
	expect_error 125 'disk is full' pmuctl record -o /dev/full -- touch ran
	test ! -e ran
	expect_error 125 'disk is full' sh -c 'pmuctl list >/dev/full'
}

test_a_disk_that_fills_keeps_what_was_recorded() {
	mkdir small
	mount -t tmpfs -o size=32k tmpfs small
	expect_status 125 pmuctl record -e cycles:u -o small/data -- \
		sh -c 'work shares 300; touch finished'
	expect_text 'disk is full' err
	mv small/data perf.data
	umount small
	test -e finished
	expect_status 0 pmuctl report
	expect_text unfinished err
	expect_text "^# Samples: [0-9]{3} of event 'cycles:u'" out
}
