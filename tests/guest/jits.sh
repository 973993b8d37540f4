# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# shellcheck disable=SC2016 # most commands here are for an inner shell
# shellcheck disable=SC2119 # expect_report needs no options
# Which file is a JIT's map, and what happens when it changes.
# guest: --icount

# shellcheck source=tests/guest/recordings.sh
. "$HERE/recordings.sh"

# The start of a line that names all of memory.
export EVERYWHERE='0 ffffffffffffffff'

test_a_map_of_an_earlier_process_is_not_read() {
	record -- sh -c 'echo $$ >pid; echo "$EVERYWHERE earlier" >/tmp/perf-$$.map
		touch -t 200101010000 /tmp/perf-$$.map; exec guise_old mapless 10'
	expect_error 0 'older than its process' pmuctl report
	expect "$(grep -c earlier out)" -eq 0

	echo "$EVERYWHERE afterwards" >"/tmp/perf-$(cat pid).map"
	expect_report
	expect_share afterwards 100
}

test_two_jits_with_one_pid_get_no_names() {
	record -- sh -c 'guise_old jit 5 & wait; first=$!; sleep 2
		echo $((first - 1)) >/proc/sys/kernel/ns_last_pid
		guise_new jit 5 & wait; test $! = $first'
	expect_error 0 'two JITs had that pid' pmuctl report
	expect "$(grep -c made_of out)" -eq 0
}

test_a_map_that_is_replaced_during_the_recording() {
	record -- sh -c 'echo "$EVERYWHERE early" >/tmp/perf-$$.map
		exec guise_old mapless 50 sh -c "sleep 2; rm /tmp/perf-$$.map
			echo $EVERYWHERE late >/tmp/perf-$$.map"'
	rm /tmp/perf-*.map
	expect_report
	expect_share late 100
}

test_a_jit_that_changes_its_user() {
	record -- guise_old mapless 50 sh -c 'sleep 1; exec setpriv --reuid 65534 \
		sh -c "echo $EVERYWHERE unprivileged >/tmp/perf-$$.map; sleep 2"'
	expect_report
	expect_share unprivileged 100
}

test_a_container_whose_tmp_is_a_link() {
	mkdir -p root/elsewhere
	ln -s /elsewhere root/tmp
	place old root/program
	record -- unshare --mount sh -c 'for part in /lib* /usr; do
			mkdir root$part; mount --bind $part root$part
		done; exec chroot root /program jit 50'
	expect_report
	expect_share made_of_spin_old 100
}

# watch COMMAND...: starts it, and top for it. Sets $jit and $map.
watch() {
	"$@" &
	jit=$! map=/tmp/perf-$!.map
	await grep -q rwxp "/proc/$jit/maps"
	pmuctl top -z -d 0.2 -F 200 -e cycles:u -p "$jit" >out 2>err &
}

test_root_watches_a_users_jit() {
	watch setpriv --reuid 65534 guise_old jit 999999
	await grep -q made_of_spin_old out
	expect "$(stat -c %U "$map")" = nobody
	expect "$(cat err)" = ''
}

# shows_only FUNCTION: an interval has had no other.
shows_only() {
	await grep -Eq "100\.00%.* $1\$" out
}

test_top_follows_a_map() {
	watch guise_old mapless 999999
	await grep -q 'JIT.*0x' out
	echo "$EVERYWHERE earlier" >earlier
	touch -t 200101010000 earlier
	mv earlier "$map"
	await grep -q 'older than its process' err
	echo "$EVERYWHERE first" >"$map"
	shows_only first
	echo "$EVERYWHERE second" >>"$map"
	shows_only second
	expect "$(grep -c earlier out)" -eq 0
}
