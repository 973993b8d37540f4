# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The limits on monitors, memory and rings.
# guest: --cpus 2
# guest: --machine intel

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_limits

PARAMETERS=/sys/module/pmuctl/parameters

# under PARAMETER VALUE COMMAND...
under() {
	file=$PARAMETERS/$1
	before=$(cat "$file")
	echo "$2" >"$file"
	shift 2
	("$@") && passed=1 || passed=''
	echo "$before" >"$file"
	[ "$passed" ]
}

test_the_utility_names_the_limit_that_it_met() {
	open_the_device
	under user_monitors 0 expect_error 125 'too many monitors; the limit is 0.*user_monitors' \
		as_nobody pmuctl stat -- true
	under user_memory_mib 1 expect_error 125 'kernel memory; the limit is 1 MiB.*user_memory_mib' \
		as_nobody pmuctl stat -e "$(repeat 2000 cs)" -- true
	expect_error 125 'too many events follow the task already; the limit is 4096' \
		as_nobody pmuctl stat -e "$(repeat 4097 cs)" -- true
}

test_info_shows_the_callers_limits() {
	open_the_device
	under user_memory_mib 7 expect_status 0 as_nobody prlimit --memlock=0 pmuctl info
	expect_text 'you: 16384 monitors, 1032 KiB of rings, 7 MiB of other kernel memory$' out
}

test_a_user_with_the_most_events_is_throttled() {
	open_the_device
	expect_status 0 as_nobody pmuctl record -F max -o /dev/null \
		-e "$(repeat 4090 cpu-clock),$(repeat 6 cycles/period=1/)" -- work shares 5
	expect_text 'sampling was throttled' err
}
