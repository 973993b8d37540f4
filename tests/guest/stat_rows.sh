# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# stat's rows by CPU, core, socket and thread. CPUs 2 and 3 are the second package.
# guest: --machine intel-hybrid --cpus 4 --packages 2

# cell ROW N: from the file counts.
cell() {
	awk -F, -v row="$1" -v n="$2" '$1 == row { print $n }' counts
}

# rows EVENT: those that have a line for it.
rows() {
	grep -F ",$1," counts | cut -d, -f1 | xargs
}

# Kernels differ in whether each package numbers its dies anew.
last_core() {
	echo "S1-D$(cat /sys/devices/system/cpu/cpu3/topology/die_id)-C1"
}

test_work_shows_in_its_own_row_alone() {
	for case in '-A CPU3 CPU2 2' "--per-core $(last_core) S0-D0-C1 3" '--per-socket S1 S0 3'; do
		# shellcheck disable=SC2086 # four words
		set -- $case
		taskset -c 0 pmuctl stat -x, -o counts -e faults -a "$1" -- \
			taskset -c 3 work faults 3000
		expect_near "$(cell "$2" "$4")" 3250 250
		expect "$(cell "$3" "$4")" -lt 1000
	done
	expect "$(cell S0 2) $(cell S1 2)" = '2 2'
}

test_a_command_has_rows_by_cpu_too() {
	taskset -c 2 pmuctl stat -x, -o counts -e faults -A -- work faults 3000
	expect_near "$(cell CPU2 2)" 3250 250
	expect "$(cell CPU0 2)" = '<not counted>'
}

test_an_event_has_lines_only_where_its_pmu_counts() {
	pmuctl stat -x, -o counts -a -A -e cpu_atom/cycles/,power/energy-pkg/,cycles -- true
	expect "$(rows cpu_atom/cycles/)" = 'CPU1 CPU3'
	expect "$(rows power/energy-pkg/)" = 'CPU0 CPU2'
	expect "$(rows cycles)" = 'CPU0 CPU1 CPU2 CPU3'
	pmuctl stat -x, -o counts -a --per-socket -e power/energy-pkg/ -- sleep 1
	expect "$(cell S0 2)" -eq 1
	expect_near "$(awk -v a="$(cell S0 3)" -v b="$(cell S1 3)" 'BEGIN { print b / a }')" 2 0.5
}

test_list_names_no_kind_of_core_for_an_event_of_both() {
	expect_status 0 pmuctl list --no-desc llc_misses
	expect_text 'llc_misses .*] type=4,config=0x412e$' out
}

test_cpus_that_are_offline_or_not_chosen_have_no_row() {
	pmuctl stat -x, -o counts -C 1,2 -A -e cs -- true
	expect "$(rows cs)" = 'CPU1 CPU2'
	eval "$(set_online 0 3)"
	pmuctl stat -x, -o counts -a --per-socket -e cs -- true
	pmuctl stat -x, -o late -a --per-core -e cs -- sh -c "$(set_online 1 3) taskset -c 3 sleep 0.1"
	expect "$(rows cs) $(cell S1 2)" = 'S0 S1 1'
	expect_text "^$(last_core),1,[0-9]+," late
}

test_intervals_without_a_package_are_incomplete() {
	pmuctl stat -x, -o counts -a -e power/energy-pkg/ -I 200 -- \
		sh -c "sleep 1; $(set_online 0 2 3) sleep 1; $(set_online 1 2 3) sleep 1"
	expect "$(grep , counts | cut -d, -f8 | uniq | head -n 3 | xargs)" = 'watts incomplete watts'
	# The first package has 200 W, and both 600.
	expect "$(awk -F, '$8 == "watts" && $7 < 300' counts)" = ''
}

test_a_sum_of_intervals_without_a_package_is_incomplete() {
	expect_status 0 pmuctl stat -x, -o counts -a -e power/energy-pkg/ -I 500 \
		--interval-count 8 --summary -- \
		sh -c "$(set_online 0 2 3) exec sleep 1000"
	eval "$(set_online 1 2 3)"
	expect "$(cell summary 8)" = incomplete
	expect_text 'energy-pkg/ is incomplete' err
}

# Each kind has six counters. All of them take rc4, but only four of a big core's take r1.
test_exact_knows_each_kind_of_core() {
	for case in "$(repeat 6 cpu_atom/rc4/),$(repeat 6 cpu_core/rc4/),power/energy-pkg/ 1 13" \
		"$(repeat 6 rc4),cpu_atom/rc4/ 2 7" "$(repeat 5 cpu_atom/r1/) 1 5" \
		"$(repeat 5 cpu_core/r1/) 2 5" "$(repeat 5 rc4),cpu_atom/rc4/,cycles 1 7"; do
		rm -f runs
		pmuctl stat -x, -o counts -a --exact -e "${case%% *}" -- sh -c 'echo >>runs'
		expect "$(wc -l <runs) $(grep -c ',100.00,' counts)" = "${case#* }"
	done
}

test_each_thread_has_its_own_counts() {
	printf '\n\n\n' | pmuctl stat -x, -o counts -e faults --per-thread -- work brood 2000
	expect "$(awk -F, '/^work-/ && $2 >= 2000 && $2 < 2300 { print $1 }' counts | sort -u |
		wc -l)" -eq 3
	expect_error 125 "no thread's share" pmuctl stat --per-thread -e power/energy-pkg/ -- true
}

test_all_threads_means_those_that_counted() {
	mkfifo gate
	sh -c 'read -r line <gate; exec work faults 3000' &
	worker=$!
	sleep 1000 &
	await grep -q nanosleep /proc/$!/wchan
	pmuctl stat -x, -o counts -e faults -a --per-thread -- \
		sh -c "echo >gate; while grep -qs . /proc/$worker/maps; do sleep 0.1; done"
	expect_near "$(cell work-$worker 2)" 3250 250
	expect "$(cell sleep-$! 2)" = ''
	open_the_device
	expect_error 125 'no permission to measure all threads' \
		as_nobody pmuctl stat -e cs -a --per-thread -- true
}

# Each row's intervals must add up to its summary.
test_the_intervals_of_each_row_add_up() {
	for rows in '-I 1 -a -A' '-I 20 --per-thread'; do
		# shellcheck disable=SC2086 # options
		pmuctl stat -x, -o counts -e instructions --summary $rows -- work threads 3
		awk -F, '{ sub(/^(work|helper)-/, "", $2) }
			$1 == "summary" { rows++; wrong += sum[$2] != $3 + 0; next }
			{ sum[$2] += $3 }
			END { exit wrong || rows != 4 }' counts || fail "$(tail -n 20 counts)"
	done
}
