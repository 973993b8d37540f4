# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Meters and named regions. A turn of "play" is 64 instructions.
# guest: --icount
# guest: --icount --machine intel
# long: --icount --machine amd

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_meter
export PMUCTL_EVENTS=instructions:u PMUCTL_FORMAT=csv PMUCTL_OUTPUT=-

# cell N REGION ROW [FILE]: of the first event
cell() {
	awk -F, -v n="$1" -v region="$2" -v row="$3" \
		'$1 == region && $2 == row { print $n; exit }' "${4-out}"
}

# exact REGION ROW [FILE]
exact() {
	expect "$(cell 10 "$@")" = exact
	cell 9 "$@"
}

# A direct read that a switch of tasks interrupts begins again, so this takes the least of a few.
# least REGION COMMAND...
least() {
	region=$1
	shift
	for _ in 1 2 3; do
		"$@" >out
		exact "$region" sum
	done | least_of_three
}

# nested REGION OUTER_TURNS INNER_TURNS, by $RUN. The numbers keep their lengths.
nested() {
	least "$1" "$RUN" play +outer "$(printf %07d "$2")" +inner "$(printf %07d "$3")" -inner -outer
}

expect_longer_loops_to_count_exactly() {
	RUN=$1
	inner=$(nested inner 1 1) outer=$(nested outer 1 1)
	expect $(($(nested inner 1 2) - inner)) -eq 64
	expect $(($(nested inner 500 123457) - inner)) -eq $((64 * 123456))
	expect $(($(nested outer 501 123457) - outer)) -eq $((64 * (500 + 123456)))

	empty=$(least empty "$RUN" play empty)
	three=$(PMUCTL_EVENTS=instructions:u,cycles:u,cycles:u least empty "$RUN" play empty)
	figure "an empty region counts $empty instructions with one event, and $three with three"
	expect "$empty" -le 200
}

test_a_longer_region_counts_exactly_that_much_more_with_direct_reads() {
	expect_longer_loops_to_count_exactly env
	# With no system call, nothing of the kernel is in it.
	expect "$(PMUCTL_EVENTS=instructions:k least empty play empty)" -eq 0
}

test_a_longer_region_counts_exactly_that_much_more_without_privilege() {
	open_the_device
	expect_longer_loops_to_count_exactly as_nobody
}

test_the_bookkeeping_of_inner_regions_is_not_counted() {
	long=$(repeat 500 name)
	expect "$(least outer play +outer +a -a +b -b -outer)" -eq \
		"$(least outer play +outer "+$long" "-$long" "+$long" "-$long" -outer)"
}

test_threads_count_only_themselves() {
	play +main '{' +part 3000 -part +open 5000 '}' [ +part 1000 -part ] '(' 9000 ')' -main >out 2>err
	expect_near "$(exact part least)" 64000 600
	expect_near "$(exact part most)" 192000 600
	expect "$(exact part sum)" -eq $(($(exact part least) + $(exact part most)))
	expect "$(exact main sum)" -lt 64000
	expect "$(cell 10 open sum)" = incomplete
	expect_near "$(cell 9 open sum)" 320000 5000
	expect_text "region 'open' never ended" err
	pmu_is_free
}

test_a_forked_child_counts_its_own() {
	PMUCTL_OUTPUT=parent play +a 1000 '(' +a 3000 -a ')' -a
	expect_near "$(exact a sum parent.*)" 192000 600
	expect_near "$(exact a sum parent)" 74000 10000
}

test_events_that_take_turns_are_scaled() {
	PMUCTL_EVENTS=$(repeat $((2 * ROOM)) instructions:u) play +a 2000000 -a >out
	expect "$(cell 10 a sum)" = scaled
	expect_near "$(cell 9 a sum)" 128000000 2560000
}

test_a_disturbed_counter_spoils_the_region() {
	case $MACHINE in
	arm64*) disturb=$POKE/clear=control ;;
	*) disturb="$POKE/msr=$CONTROL 0" ;;
	esac
	play +a 1000 "$disturb" 1000 -a >out 2>err
	expect_text 'are spoiled' err
	expect "$(cell 9 a sum)" = '<spoiled>'
}

test_the_program_goes_on_without_permission() {
	expect_error 0 'not counted: no permission to open' as_nobody play +a -a [ +a -a ]
}

test_root_parks_the_watchdog() {
	echo 1 2>/dev/null >"$WATCHDOG" || [ "$MACHINE" = arm64 ]
	play +a 1000 -a >out
	expect_near "$(exact a sum)" 64000 600
}
