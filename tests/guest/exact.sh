# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Counts that arithmetic predicts. A turn of "loop" is 64 instructions.
# guest: --icount
# guest: --icount --machine arm64-max
# guest: --icount --machine intel
# guest: --icount --machine amd

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_counting

test_a_longer_loop_counts_exactly_that_much_more() {
	expect "$(longer_by pmuctl instructions:u 1)" -eq 64
	expect "$(longer_by pmuctl instructions:u 1234567)" -eq $((64 * 1234567))
}

test_a_count_is_exact_across_a_32_bit_wrap() {
	turns=$(((1 << 32) / 64 + 1000000))
	more=$(longer_by pmuctl instructions:u $turns)
	figure "$turns more turns counted $more more instructions"
	expect "$more" -eq $((64 * turns))
}

test_perf_agrees() {
	ours=$(count pmuctl instructions:u -- loop 5000000)
	theirs=$(count perf instructions:u -- loop 5000000)
	figure "pmuctl counted $ours instructions, and perf $theirs"
	expect "$ours" -eq "$theirs"
}

# The emulator runs one instruction in a cycle.
test_cycles_and_raw_events_are_exact_too() {
	for event in cycles:u "$RAW_INSTRUCTIONS:u" "$RAW_CYCLES:u"; do
		expect "$(longer_by pmuctl "$event" 100000)" -eq 6400000
	done
}

test_user_and_kernel_mode_add_up() {
	pmuctl stat -x, -o all.csv -e '{instructions,instructions:u,instructions:k}' -- \
		work faults 500
	user=$(column 1 instructions:u all.csv) kernel=$(column 1 instructions:k all.csv)
	expect "$kernel" -gt $((500 * 500))
	expect "$(column 1 instructions all.csv)" -eq $((user + kernel))
}

test_a_count_is_exact_while_other_tasks_run() {
	alone=$(count pmuctl instructions:u -- loop 3000000)
	loop 999999999 &
	expect "$(count pmuctl instructions:u -- loop 3000000)" -eq "$alone"
}

test_children_that_exited_still_count() {
	# shellcheck disable=SC2016 # for the inner shell
	script='for i in 1 2 3 4 5; do loop "$0" & done; wait'
	short=$(count pmuctl instructions:u -- sh -c "$script" 0001000)
	long=$(count pmuctl instructions:u -- sh -c "$script" 1001000)
	# The shell's own work varies a little with the order of the exits.
	expect_near $((long - short)) $((5 * 64000000)) 5000
}

test_a_whole_cpu_includes_its_tasks() {
	expect_near "$(count pmuctl instructions:u -a -- loop 10000000)" 640000000 200000
}

test_task_clock_is_the_time_on_the_cpu() {
	loop 999999999 &
	expect_near "$(count pmuctl task-clock -- loop 2000000)" 128 2
}
