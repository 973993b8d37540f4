# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# report and script, with what perf makes of the same file as the expected value.
# guest: --icount --extras
# long: --icount --extras --machine intel

# shellcheck source=tests/guest/tables.sh
. "$HERE/tables.sh"

WORDS=/usr/share/dict/words

# Each instruction without a name is a row, so the functions are compared without those too.
functions() {
	grep -Ev ' (0x)?[0-9a-f]{16}$|@plt$' "$1"
}

# expect_hottest FUNCTION COMMAND...
expect_hottest() {
	function=$1
	shift
	pmuctl record -e cycles:u -c 20011 -- "$@" >/dev/null
	table perf >theirs
	table pmuctl >ours
	expect_text "$function" theirs
	expect "$(ten_hottest <ours)" = "$(ten_hottest <theirs)"
	expect "$(functions ours | ten_hottest)" = "$(functions theirs | ten_hottest)"
	figure "$1: $(awk '{ sum += $2 } END { print sum }' theirs) samples," \
		"$(functions theirs | wc -l) functions"
}

# with_sqlite3 COMMAND...
with_sqlite3() {
	head -n 20000 $WORDS >words
	"$@" sqlite3 :memory: 'create table w(word text)' '.import words w' \
		'select count(distinct word) from w'
}

test_the_hottest_functions_of_sqlite3() {
	with_sqlite3 expect_hottest sqlite3VdbeExec
}

# costliest TOOL: the library's ten functions with the most children.
costliest() {
	table "$1" --no-inline | grep ' sqlite3[A-Za-z_0-9]*$' | sort -k1,1rn -k6 | head
}

# Its shell has large frames, which the default copy does not hold.
test_the_callers_in_sqlite3() {
	with_sqlite3 pmuctl record -e cycles:u -c 400009 --call-graph dwarf,32768 --
	costliest perf >theirs
	costliest pmuctl >ours
	expect_text sqlite3_step theirs
	diff theirs ours
	expect_near "$(sed -n 's/^# Chains cut short: \(.*\)%$/\1/p' table.out)" 0 1
}

test_the_hottest_functions_of_python3() {
	head -n 20000 $WORDS >words
	expect_hottest _PyEval_EvalFrameDefault python3 -c \
		'print(sorted({w.lower()[::-1] for w in open("words", encoding="utf-8")})[0])'
}

test_the_hottest_functions_of_xz() {
	head -n 20000 $WORDS >words
	expect_hottest liblzma xz words
}

# record_with PERF ARGUMENT...
record_with() {
	tool=$1
	shift
	HOME=$PWD "$tool" record -q -o perf.data --no-bpf-event "$@"
}

# expect_flat PERF: of both modes, and with the event that perf chooses.
expect_flat() {
	record_with "$1" -- tree system_calls 30
	table "$1" >theirs
	table pmuctl >ours
	expect_text '\[k\] __task_pid_nr_ns' theirs
	expect_text '\[\.\] ask' theirs
	expect "$(ten_hottest <ours)" = "$(ten_hottest <theirs)"
}

# expect_chains PERF METHOD PROGRAM: children, self and samples.
expect_chains() {
	record_with "$1" -e cycles:u -c 100003 --call-graph "$2" -- "$3" tree 3
	table "$1" --no-inline | of_tree >theirs
	table pmuctl --no-inline | of_tree >ours
	expect_text '^[0-9]{2,3}\.[0-9]+% .* grow_tree$' theirs
	diff theirs ours
}

test_files_of_perf_6_1() {
	expect_flat perf-6.1
	expect_chains perf-6.1 fp tree-fp
	expect_chains perf-6.1 dwarf tree
}

test_files_of_perf_6_12() {
	expect_flat perf
	expect_chains perf fp tree-fp
	expect_chains perf dwarf tree
}

# calls TOOL: script's text for the samples in the tree.
calls() {
	expect_status 0 "$1" script
	awk -v RS= '/ grow_tree\+/' out
}

test_script_prints_our_chains_as_perf_does() {
	for method in fp:tree-fp dwarf:tree; do
		pmuctl record -e cycles:u -c 100003 --call-graph "${method%:*}" -- "${method#*:}" tree 3
		calls perf >theirs
		calls pmuctl >ours
		expect_text ' library_work\+' theirs
		diff theirs ours
	done
	expect_text ' inlined\+.*\(inlined\)' ours
}
