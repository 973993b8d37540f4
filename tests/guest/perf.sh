# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Sharing the machine with perf.
# guest: --icount
# guest: --icount --machine intel
# guest: --icount --machine amd
# guest: --icount --machine intel-v6

is_busy() {
	pmuctl info | grep -q busy
}

test_we_refuse_while_perf_counts_a_cpu() {
	perf stat -a -e cycles -o /dev/null &
	await is_busy
	expect_error 125 "busy.* pid $! \(perf\)" pmuctl stat -e cycles -- touch ran
	expect_error 125 "busy.* pid $! \(perf\)" pmuctl record -e cycles -- touch ran
	expect "$(ls -A)" = "$(printf 'err\nout')"
	expect_status 0 pmuctl stat -e task-clock,page-faults -- true
}

test_the_defaults_go_on_with_software_events_and_name_every_holder() {
	perf stat -a -e cycles -o /dev/null &
	first=$!
	await is_busy
	perf stat -e cycles -o /dev/null -- sleep 1000 &
	await sh -c "pmuctl info | grep -q 'pid $!'"
	holders="busy.* pid $first \(perf\), pid $! \(perf\);"
	expect_status 0 pmuctl stat -x, -- true
	expect_text "^# pmuctl: counting software events only: .*$holders" err
	expect "$(grep -v '^#' err | cut -d, -f3 | xargs)" = \
		'task-clock context-switches cpu-migrations page-faults'
	expect_status 0 pmuctl record -- loop 100000
	expect_text "sampling cpu-clock instead of cycles: .*$holders" err
	expect_text 'wrote 2[0-9] samples' err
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

# expect_perf_to_be_told OPTION...: a reservation refuses it, and a lease starves it.
expect_perf_to_be_told() {
	if [ "$METHOD" = reservation ] || [ "${PERF_IS_SHUT_OUT-}" ]; then
		! perf stat "$@" -- loop 100000 2>err || fail 'perf was not refused'
		expect_text 'busy' err
	else
		perf stat -x, -o perf.csv "$@" -- loop 100000
		expect "$(grep -c '^<not \(counted\|supported\)>' perf.csv)" -eq 2
	fi
}

test_perf_that_comes_second_is_told_and_we_stay_exact() {
	alone=$(count pmuctl instructions:u -- loop 20000000)
	pmuctl stat -x, -o ours.csv -e instructions:u -- loop 20000000 &
	await is_measuring $!
	expect_perf_to_be_told -e cycles,instructions:u
	expect_perf_to_be_told -a -e cycles,instructions:D
	# The loop takes 6.4 ms. On 7.3 perf counts over a millisecond beside that.
	kernel_is 7.3 && wanted_ms=7.4 || wanted_ms=6.4
	expect_near "$(count perf task-clock -- loop 100000)" "$wanted_ms" 1
	is_measuring $!
	wait $!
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
	# It must outlast the grace periods, which PREEMPT_RT does not expedite.
	uname -v | grep -q PREEMPT_RT && turns=50000000 || turns=10000000
	alone=$(count perf instructions:u -- loop "$turns")
	perf stat -x, -o perf.csv -e instructions:u -- loop "$turns" &
	await is_busy
	reload
	is_busy
	wait $!
	expect "$(column 1 instructions:u perf.csv)" -eq "$alone"
}

test_the_module_cannot_be_unloaded_while_in_use() {
	expect_status 1 pmuctl stat -- rmmod pmuctl
	test -d /sys/module/pmuctl
}

test_registers_are_left_as_found() {
	perf stat -e cycles:u,instructions:k -- true
	found=$(cat "$POKE/registers")
	events=cycles,instructions,$RAW_CYCLES
	[ "$MACHINE" != intel ] || events=$events,LLC-loads
	expect_status 0 pmuctl record -e "$events" -- cat "$POKE/registers"
	expect "$(cat out)" != "$found"
	expect "$(cat "$POKE/registers")" = "$found"
}
