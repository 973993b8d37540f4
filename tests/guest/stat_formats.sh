# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# stat's CSV and JSON against perf's, and where they go.
# guest: --machine intel

# shape FILE: without what differs from run to run, or from perf on purpose.
shape() {
	sed -E '/^#|^$/d; s/ \[software\]//; s/, "state" : .*/}/; s,[KMG]/sec,/sec,
		s/(CPU|S|D|C|"cpu" : ")([0-9])/\1<\2>/g; s/(^|[^<0-9])[0-9]+/\19/g' "$1"
}

# agree OPTION...: in CSV and in JSON.
agree() {
	for format in '-x;' -j; do
		for tool in perf pmuctl; do
			rm -f $tool.out
			$tool stat $format -o $tool.out -e task-clock,cycles,instructions "$@"
			shape $tool.out >$tool
		done
		expect "$(wc -l <pmuctl)" -ge 3
		diff perf pmuctl
	done
}

test_totals_and_repeats_have_the_form_of_perfs() {
	agree -- true
	agree -r 2 -- true
	agree --summary -- true
	agree --summary --no-csv-summary -- true
}

# Both CPUs must count something, or there is no ratio.
ON_BOTH='taskset -c 0 true; taskset -c 1 true'

test_rows_have_the_form_of_perfs() {
	for rows in -A --per-core --per-die --per-socket; do
		agree -a $rows -- sh -c "$ON_BOTH"
	done
	agree -C 1 -A -r 2 -- sh -c "$ON_BOTH"
}

test_threads_and_intervals_have_the_form_of_perfs() {
	taskset -c 1 loop 999999999999 &
	await grep -qx loop /proc/$!/comm
	agree --per-thread -p $! -- sleep 0.2
	agree --per-thread -p $! -I 200 --interval-count 1
	agree -p $! -I 200 --interval-count 2 --summary
	agree -C 1 --per-core -I 200 --interval-count 1 --summary
}

test_cgroups_have_the_form_of_perfs() {
	mkdir root
	mount -t cgroup2 none root
	for tool in perf pmuctl; do
		$tool stat -x';' -o $tool.out -e cs -G / -a -r 2 --per-socket -- true
		$tool stat -j -o $tool.out --append -e cs -G / -a -r 2 --per-socket -- true
	done
	umount root
	for tool in perf pmuctl; do
		shape $tool.out | sed 's/<not counted>/9/; s/"9.9"/"9"/g; s/"(null)"/""/' >$tool
	done
	expect_text '"cgroup" : "/", "variance"' pmuctl
	diff perf pmuctl
}

test_a_decimal_comma_changes_nothing() {
	mkdir locales locales/comma
	cp "$HERE/comma.LC_NUMERIC" locales/comma/LC_NUMERIC
	export LOCPATH="$PWD/locales"
	LC_NUMERIC=comma perf stat -o perf.out -e task-clock -- true
	expect_text '[0-9],[0-9]{2} msec' perf.out
	for format in '-x,' -j; do
		for locale in C comma; do
			LC_NUMERIC=$locale pmuctl stat $format -o $locale.out -e task-clock -M ipc -C 0 \
				--rotate 2.5 -I 100.5 --interval-count 1 --summary -- taskset -c 0 \
				loop 999999999999
			shape $locale.out >$locale
		done
		expect_text '9\.9.*msec' comma
		diff C comma
	done
}

test_each_detail_adds_the_events_of_perf() {
	for detail in -d -dd '-d -d -d'; do
		for tool in perf pmuctl; do
			# shellcheck disable=SC2086 # options
			$tool stat -x, -o $tool.out -e cs $detail -- true
			grep , $tool.out | cut -d, -f3 >$tool
		done
		diff perf pmuctl
	done
	expect "$(wc -l <pmuctl)" -eq 13
}

test_results_are_appended_or_go_to_a_descriptor() {
	pmuctl stat -x, -e cs -o counts --append -- true
	pmuctl stat -x, -e faults -o counts --append -- true
	expect "$(grep , counts | cut -d, -f3 | xargs) $(grep -c '^# started' counts)" = 'cs faults 2'
	expect_status 0 pmuctl stat -x, -e cs --log-fd 5 -- true 5>five
	expect "$(cut -d, -f3 five) $(cat out err)" = 'cs '
	seq 9 >lines
	pmuctl stat -j -e cs -o lines -- true
	expect "$(cut -c1 lines)" = '{'
	expect_error 125 'disk is full' pmuctl stat -j -o /dev/full -- touch ran
	test ! -e ran
}

test_results_that_cannot_be_written_are_not_lost() {
	expect_status 125 pmuctl stat -x, -e cs -a -I 20 --interval-count 3 --log-fd 5 5>/dev/full
	expect_text 'disk is full' err
	expect "$(grep -c ',cs,' err)" -eq 3
}

test_intervals_end_when_nobody_reads_them() {
	expect "$(pmuctl stat -x, -e cs -a -I 20 2>&1 | head -n 2 | wc -l)" -eq 2
}
