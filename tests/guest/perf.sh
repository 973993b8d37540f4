# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Sharing the machine with perf.
# guest: --icount

expect_perf_to_work() {
	short=$(count perf instructions:u -- loop 0001000)
	expect "$(count perf instructions:u -- loop 1001000)" -eq $((short + 64000000))
	perf record -q -e cycles:u -c 640000 -- loop 1000100
	expect_near "$(perf script -F ip | wc -l)" 100 1
}

is_busy() {
	pmuctl info | grep -q busy
}

test_we_refuse_while_perf_counts_a_cpu() {
	perf stat -a -e cycles -o /dev/null &
	await is_busy
	expect_error 125 "busy.* pid $! \(perf\)" pmuctl stat -- touch ran
	expect_error 125 "busy.* pid $! \(perf\)" pmuctl record -- touch ran
	expect "$(ls -A)" = "$(printf 'err\nout')"
	expect_status 0 pmuctl stat -e task-clock,page-faults -- true
}

test_we_refuse_while_perf_counts_a_sleeping_task() {
	alone=$(count perf instructions:u -- sh -c 'read -r line <gate; loop 100000' 2>/dev/null)
	mkfifo gate
	perf stat -x, -o perf.csv -e instructions:u -- sh -c 'read -r line <gate; loop 100000' &
	await is_busy
	expect_error 125 "busy.* pid $! \(perf\)" pmuctl stat -e cycles -- true
	echo >gate
	wait $!
	expect_near "$(column 1 instructions:u perf.csv)" "$alone" 10000
	expect "$(column 5 instructions:u perf.csv)" = 100.00
}

test_perf_that_comes_second_is_told_and_we_stay_exact() {
	alone=$(count pmuctl instructions:u -- loop 90000000)
	pmuctl stat -x, -o ours.csv -e instructions:u -- loop 90000000 &
	await is_measuring $!
	perf stat -x, -o task.csv -e cycles,instructions:u,task-clock -- loop 100000
	perf stat -x, -o cpu.csv -a -e cycles,instructions:D -- loop 100000
	is_measuring $!
	wait $!
	expect "$(column 1 cycles task.csv)" = '<not counted>'
	expect "$(column 1 instructions:u task.csv)" = '<not counted>'
	expect_near "$(column 1 task-clock task.csv)" 6.4 1
	expect "$(column 1 cycles cpu.csv)" = '<not counted>'
	expect_text '^<not (counted|supported)>,,instructions:D' cpu.csv
	expect "$(column 1 instructions:u ours.csv)" -eq "$alone"
	expect_perf_to_work
}

test_perf_works_after_kill_9() {
	for command in 'stat -a' 'record -a'; do
		# shellcheck disable=SC2086 # a command and its option
		pmuctl $command &
		await is_measuring $!
		expect_status 0 pmuctl info
		expect_text 'held for 1 monitor' out
		kill -s KILL $!
		wait $! || true
		pmu_is_free
		expect_perf_to_work
	done
}

test_perf_works_after_rmmod() {
	pmuctl record -- loop 100000
	rmmod pmuctl
	expect_perf_to_work
	modprobe pmuctl
}

test_loading_disturbs_no_count_of_perf() {
	alone=$(count perf instructions:u -- loop 30000000)
	perf stat -x, -o perf.csv -e instructions:u -- loop 30000000 &
	await is_busy
	rmmod pmuctl
	modprobe pmuctl
	is_busy
	wait $!
	expect "$(column 1 instructions:u perf.csv)" -eq "$alone"
}

test_the_module_cannot_be_unloaded_while_in_use() {
	expect_status 1 pmuctl stat -- rmmod pmuctl
	test -d /sys/module/pmuctl
}

test_registers_are_left_as_found() {
	insmod /with/tests/pmu_poke.ko
	registers=/sys/module/pmu_poke/parameters/registers
	perf stat -e cycles:u,instructions:k -- true
	found=$(cat $registers)
	expect "$(pmuctl record -e cycles,instructions,r11 -- cat $registers)" != "$found"
	expect "$(cat $registers)" = "$found"
}
