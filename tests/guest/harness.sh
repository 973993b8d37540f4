# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# usage: MACHINE=NAME sh harness.sh SUITE[:PATTERN]...
# Runs, in a guest, each suite's test_* functions and the cmocka programs that it
# lists in PROGRAMS, and prints a line of TAP for each test.

HERE=$(dirname "$0")
PATH=$HERE:$PATH
PROGRAMS=

# kernel_is MAJOR.MINOR
kernel_is() {
	[ "$(uname -r | cut -d . -f 1,2)" = "$1" ]
}

# shellcheck source=tests/guest/machine.sh
. "$HERE/machine.sh"

fail() {
	echo "$*" >&2
	exit 1
}

# expect A OPERATOR B, as for test(1)
expect() {
	test "$1" "$2" "$3" || fail "expected: '$1' $2 '$3'"
}

# expect_near VALUE WANTED TOLERANCE
expect_near() {
	awk -v value="$1" -v wanted="$2" -v tolerance="$3" 'BEGIN {
		exit !(value ~ /^-?[0-9.]+$/ && value - wanted <= tolerance &&
		       wanted - value <= tolerance)
	}' || fail "expected $2 within $3, but got '$1'"
}

# expect_text PATTERN FILE
expect_text() {
	grep -Eq -- "$1" "$2" || fail "expected /$1/ in $2, which has: $(head -n 30 "$2")"
}

# expect_status STATUS COMMAND...: its output goes to the files out and err.
expect_status() {
	wanted=$1 got=0
	shift
	"$@" >out 2>err || got=$?
	[ "$got" = "$wanted" ] || fail "'$*' gave $got, not $wanted: $(cat err)"
}

# expect_error STATUS PATTERN COMMAND...: one line, with a cause and a next step.
expect_error() {
	status=$1 pattern=$2
	shift 2
	expect_status "$status" "$@"
	expect_text "^pmuctl: .*$pattern" err
	expect_text '; ' err
	expect "$(wc -l <err)" -eq 1
}

# Shows a measurement even if the test passes.
figure() {
	echo "# $*" >&3
}

# await COMMAND...: until it succeeds.
await() {
	for _ in $(seq 600); do
		! "$@" 2>/dev/null || return 0
		sleep 0.1
	done
	fail "gave up waiting for: $*"
}

# column N EVENT FILE: from the CSV of perf or pmuctl.
column() {
	awk -F, -v n="$1" -v event="$2" '$3 == event { print $n }' "$3"
}

# count TOOL EVENT ARGUMENT...
count() {
	tool=$1 event=$2
	shift 2
	"$tool" stat -x, -o count.csv -e "$event" "$@" >/dev/null
	column 1 "$event" count.csv
}

# longer_by TOOL EVENT TURNS: the count that so many more turns of "loop" add.
longer_by() {
	short=$(count "$1" "$2" -- loop 000001000)
	long=$(count "$1" "$2" -- loop "$(printf %09d $((1000 + $3)))")
	echo $((long - short))
}

# repeat N EVENT: a list of events.
repeat() {
	yes "$2" | head -n "$1" | paste -sd,
}

# share FUNCTION REPORT: its percentage, in the report of perf or pmuctl.
share() {
	awk -v name="$1" '$NF == name { sum += $1 } END { print sum + 0 }' "$2"
}

as_nobody() {
	setpriv --reuid 65534 --regid 65534 --clear-groups "$@"
}

# is_measuring PID: pmuctl has started, and waits for the end.
is_measuring() {
	grep -q poll "/proc/$1/wchan"
}

# Of the numbers on its input. If one is missing, it prints what is no number.
least_of_three() {
	sort -n | awk 'NR == 1 { least = $1 } END { print NR == 3 ? least : "a run has failed" }'
}

open_the_device() {
	chgrp 65534 /dev/pmuctl
}

pmu_is_free() {
	pmu_states=$(pmuctl info | sed -n 's/^  state  *//p' | sort -u)
	[ "$pmu_states" = free ]
}

# strays_on CPU: the interrupts that found no overflow.
strays_on() {
	awk -v cpu="$1" '$1 == cpu { print $3 }' /sys/kernel/debug/pmuctl/cpus
}

# reload: so that the next claim is the first.
reload() {
	rmmod pmuctl
	modprobe pmuctl
}

expect_perf_to_work() {
	test_perf >perf.log 2>&1 || fail "perf does not work: $(cat perf.log)"
}

write_msr() {
	echo "$1 $2" >"$POKE/msr"
}

expect_watchdog_to_run() {
	expect "$(cat "$WATCHDOG" "$POKE/counting" | xargs)" = '1 1'
}

stop_watchdog() {
	{ echo 0 >"$WATCHDOG"; } 2>/dev/null || true
}

run_function() {
	directory=$(mktemp -d)
	chmod 777 "$directory"
	(
		set -e
		cd "$directory"
		trap 'jobs -p >.jobs; xargs -r kill -s KILL <.jobs 2>/dev/null || true; wait' EXIT
		"$1"
	) 3>&1 >/tmp/test.log 2>&1
	# shellcheck disable=SC2181 # "if (...)" would turn errexit off inside
	if [ $? = 0 ]; then
		echo "ok - ${1#test_}"
	else
		echo "not ok - ${1#test_}"
		sed 's/^/# /' /tmp/test.log
	fi
	rm -rf "$directory"
	[ ! -e /dev/pmuctl ] || chgrp 0 /dev/pmuctl
	stop_watchdog
}

run_program() {
	TEST_PATTERN=$2 CMOCKA_MESSAGE_OUTPUT=TAP "$1" 2>&1 ||
		echo "not ok - $1 exited with $?"
}

# run_suite NAME PATTERN
run_suite() {
	echo "# suite $1"
	# shellcheck source=/dev/null
	. "$HERE/$1.sh"
	for program in $PROGRAMS; do
		run_program "$program" "*$2*"
	done
	sed -n 's/^\(test_[a-z0-9_]*\)() {$/\1/p' "$HERE/$1.sh" | grep -- "$2" >/tmp/tests
	while read -r name; do
		run_function "$name" </dev/null
	done </tmp/tests
}

# Under emulation, perf finds its interrupts slow and throttles itself.
echo 0 >/proc/sys/kernel/perf_cpu_time_max_percent
stop_watchdog
[ ! -f "$HERE/pmu_poke.ko" ] || insmod "$HERE/pmu_poke.ko" || exit

for suite; do
	case $suite in
	*:*) (run_suite "${suite%%:*}" "${suite#*:}") ;;
	*) (run_suite "$suite" '') ;;
	esac
	# shellcheck disable=SC2181 # "|| exit" would turn errexit off inside
	[ $? = 0 ] || exit 1
done
