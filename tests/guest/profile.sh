# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# record and report. Kernel symbols are slow to read here, so most tests use :u.
# guest: --icount
# guest: --icount --machine intel
# guest: --icount --machine amd

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_sampling

# expect_shares OPTION...: 60/30/10 within 2 points, and perf reads the same.
expect_shares() {
	pmuctl record "$@" -- work shares 75
	expect_status 0 pmuctl report
	expect "$(cat err)" = ''
	mv out ours
	expect_status 0 perf report --stdio
	expect "$(cat err)" = ''
	figure "record${*:+ $*}: $(share sixty ours)/$(share thirty ours)/$(share ten ours)"
	for pair in sixty:60 thirty:30 ten:10; do
		(expect_near "$(share "${pair%:*}" ours)" "${pair#*:}" 2) || fail "$(head -n 20 ours)"
		expect "$(share "${pair%:*}" ours)" = "$(share "${pair%:*}" out)"
	done
}

test_shares_by_frequency() {
	expect_shares -e cycles:u
}

test_shares_by_period() {
	expect_shares -e cycles:u -c 100003
}

test_shares_by_clock() {
	expect_shares -e cpu-clock:u
	expect_shares -e task-clock:u -c 100003
}

test_shares_of_a_whole_cpu() {
	expect_shares -a
}

test_the_frequency_is_met() {
	pmuctl record -F 1000 -- loop 15625000 # one second
	expect_near "$(perf script -F ip | wc -l)" 1000 15
}

test_the_period_is_met() {
	pmuctl record -e cycles:u -c 640000 -- loop 10000100
	expect "$(perf script -F ip | wc -l)" -eq 1000
}

test_folded_lines_carry_the_weights() {
	pmuctl record -e cycles:u -c 100000 -- work shares 10
	pmuctl report --folded >folded
	expect_text '^work;sixty [0-9]+$' folded
	expect "$(awk '{ sum += $NF } END { printf "%d", sum }' folded)" -eq \
		"$(perf report --stdio | awk '/Event count/ { print $NF }')"
}

# hottest REPORT: the first ten rows' samples and names, where they have one.
hottest() {
	awk '!/^#/ && NF && $NF !~ /^0x|@plt/ { print $2, $NF }' "$1" | sort -k1,1rn -k2 | head
}

test_a_real_program_has_the_names_that_perf_finds() {
	pmuctl record -e cycles:u -- sqlite3 :memory: 'create table w(word text)' \
		'.import /usr/share/dict/words w' 'select count(distinct word) from w'
	pmuctl report >ours
	perf report --stdio -n >theirs
	expect_text sqlite3VdbeExec ours
	expect "$(hottest ours)" = "$(hottest theirs)"
}

test_kernel_functions_have_the_names_that_perf_finds() {
	pmuctl record -e cycles:k -c 20000 -- work faults 5000
	pmuctl report >ours
	perf report --stdio -n >theirs
	expect_text '\[k\] [a-z]' theirs
	expect "$(grep -c '\[k\] 0x' ours)" -eq 0
	expect "$(hottest ours)" = "$(hottest theirs)"
	# On Arm, that function has several names.
	expect "$(grep -o '[_a-z]*clear_page[_a-z]*' ours | sort -u)" = \
		"$(grep -o '[_a-z]*clear_page[_a-z]*' theirs | sort -u)"
}

test_a_running_process_is_named_from_proc() {
	work shares 999999 &
	await grep -q work /proc/$!/maps
	for target in "-p $!" "-t $!" -a; do
		# shellcheck disable=SC2086 # an option and its value
		pmuctl record -e cycles:u $target -- sleep 0.3
		pmuctl report >ours
		expect_near "$(share sixty ours)" 60 3
		expect_text 'work +work +\[\.\] sixty' ours
	done
}

test_children_and_threads_are_named() {
	pmuctl record -e cycles:u -- sh -c 'work shares 3; work threads 3; true'
	pmuctl report >ours
	expect_text 'work +work +\[\.\] sixty' ours
	expect_text 'helper +work +\[\.\] ten' ours
	perf script --show-task-events --show-mmap-events >events
	expect "$(grep -c PERF_RECORD_FORK events)" -eq 5
	expect "$(grep -c PERF_RECORD_EXIT events)" -eq 6
	expect "$(grep -c 'PERF_RECORD_MMAP2.*/work$' events)" -eq 2
}

test_another_file_at_the_same_path_gives_no_names() {
	mkdir inside
	cp "$(command -v pmuctl)" inside/program
	# shellcheck disable=SC2016 # for the inner shell
	unshare --mount sh -c 'mount -t tmpfs tmpfs inside; cp "$(command -v work)" inside/program
		exec inside/program shares 999999' &
	await grep -q inside/program /proc/$!/maps
	export PMUCTL_BUILDID_DIR="$PWD/cache"
	pmuctl record -N -e cycles:u -p $! -- sleep 0.2
	expect_status 0 pmuctl report
	expect_near "$(share sixty out)" 60 5
	expect "$(cat err)" = ''

	kill $!
	wait $! || true
	expect_status 0 pmuctl report
	expect_text 'inside/program' err
	expect "$(grep ' program  *\[\.\]' out | grep -vc 0x)" -eq 0
}

test_modules_do_not_overlap() {
	pmuctl record -- true
	perf script --show-mmap-events |
		sed -n 's/.*RECORD_MMAP2 -1.*\[0xffff\([0-9a-f]*\)(\(0x[0-9a-f]*\)).*/0x\1 \2/p' |
		sort >maps
	expect "$(wc -l <maps)" -eq $(($(wc -l </proc/modules) + 1))
	end=0
	while read -r start length; do
		expect $((start)) -ge $end
		end=$((start + length))
	done <maps
}

test_no_sample_comes_before_its_name() {
	pmuctl record -c 100 -- loop 10
	expect "$(perf script -F comm | sort -u | xargs)" = loop
}

test_each_event_has_its_own_table() {
	pmuctl record -e cycles:u,cpu-clock -c 1000000 -- loop 2000100
	pmuctl report >ours
	expect_text "^# Samples: 128 of event 'cycles:u'" ours
	expect_text "^# Samples: 1[23][0-9] of event 'cpu-clock'" ours
	expect "$(perf script -F event | grep -c cycles:u)" -eq 128
}

test_odd_names_stay_text() {
	name=$(printf 'a;b\033[2J\nc')
	cp "$(command -v work)" "$name"
	pmuctl record -e cycles:u -- "./$name" shares 3
	pmuctl report >ours
	expect_text 'a;b\\x1b\[2J\\x0ac +a;b\\x1b\[2J\\x0ac +\[\.\] sixty' ours
	pmuctl report --folded >folded
	expect_text '^a\\x3bb\\x1b\[2J\\x0ac;sixty [0-9]+$' folded
}

test_a_stalled_recorder_reports_what_it_lost() {
	# shellcheck disable=SC2016 # for the inner shell
	expect_status 0 pmuctl record -m 1 -e cycles:u -c 640000 -- \
		sh -c 'kill -s STOP $PPID; loop 10000000; kill -s CONT $PPID'
	written=$(sed -n 's/.*wrote \([0-9]*\) samples.*/\1/p' err)
	lost=$(sed -n 's/.*(\([0-9]*\) lost,.*/\1/p' err)
	expect "$lost" -gt 900
	expect_near $((written + lost)) 1000 1
	expect_status 0 pmuctl report
	expect_text "^# Lost samples: $lost\$" out
	expect_text "$lost samples were lost" err
}

test_a_killed_recorder_leaves_a_readable_file() {
	# shellcheck disable=SC2016 # for the inner shell
	expect_status 137 pmuctl record -e cycles:u -- \
		sh -c 'work shares 25; sleep 2; kill -s KILL $PPID'
	expect_status 0 pmuctl report
	expect_text unfinished err
	expect_near "$(share sixty out)" 60 2
}

test_perf_recordings_can_be_read() {
	perf record --no-buildid --no-bpf-event -e cycles:u -- work shares 25
	pmuctl report >ours
	perf report --stdio >theirs
	expect "$(share sixty ours)" = "$(share sixty theirs)"
	expect_near "$(share sixty ours)" 60 2
}
