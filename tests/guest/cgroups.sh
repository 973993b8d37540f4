# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# What cgroups count on one CPU. A turn of "loop" is 64 instructions.
# guest: --icount
# guest: --icount --machine intel
# long: --icount --machine amd

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_cgroups

# shellcheck source=tests/guest/cgroupfs.sh
. "$HERE/cgroupfs.sh"

test_a_cgroup_counts_its_descendants_and_no_other_task() {
	make_cgroups a a/below b empty
	loop 999999999 &
	pmuctl stat -x, -o counts -e instructions:u --for-each-cgroup "$G/a,$G/a/below,$G/b,$G/empty" \
		-- sh -c './inside a loop 1000000 & ./inside a/below loop 2000000 &
			./inside b loop 1500000; wait'
	expect_turns "$G/a" 3000000 counts
	expect_turns "$G/a/below" 2000000 counts
	expect_turns "$G/b" 1500000 counts
	expect "$(count_in "$G/empty" instructions:u counts)" = '<not counted>'
}

test_each_event_has_the_cgroup_that_it_was_given() {
	make_cgroups a b
	pmuctl stat -x, -o counts -e "$(repeat 3 instructions:u)" -G "$G/a,,$G/b" -- \
		sh -c './inside a loop 1000000; ./inside b loop 2000000; loop 4000000'
	expect_turns "$G/a" 1000000 counts
	expect_turns "$G/b" 2000000 counts
	expect_turns '' 7000000 counts
}

# Cgroup n runs 1 + n % 3 times 40,000 turns.
test_300_cgroups_at_once() {
	# shellcheck disable=SC2046 # numbers
	make_cgroups $(seq 300)
	cat >visit <<-'EOF'
		ulimit -n >limit
		for n in $(seq 300); do
			(echo 0 >"$1/$n/cgroup.procs" && exec "$2" $((40000 * (1 + n % 3))))
		done
	EOF
	prlimit --nofile=64:1024 pmuctl stat -x, -o counts -e instructions:u,cycles:u \
		--for-each-cgroup "^$G/" -- sh visit "$CGROUPFS/$G" "$(command -v loop)"
	expect "$(cat limit)" -eq 64
	expect "$(column 4 cycles:u counts | cut -d/ -f2 | xargs)" = "$(seq 300 | xargs)"
	expect "$(column 6 instructions:u counts | uniq)" = 100.00
	worst=$(column 1 instructions:u counts | awk '{
		error = 100 * ($1 / (64 * 40000 * (1 + NR % 3)) - 1)
		if (error * error >= worst * worst) worst = error
	} END { printf "%.3f", worst }')
	figure "the worst of 300 cgroups is off by $worst%"
	expect_near "$worst" 0 0.5

	expect_error 125 'ulimit -Hn' prlimit --nofile=64 pmuctl stat --for-each-cgroup "^$G/" true
	expect_error 125 '60 events in each of 300 cgroups' \
		pmuctl stat -e "$(repeat 60 cs)" --for-each-cgroup "^$G/" true
	rmdir "$CGROUPFS/$G"/*/
}

# The emulator runs one instruction in a cycle.
test_record_samples_only_the_cgroup() {
	make_cgroups a
	work shares 999999 &
	pmuctl record -e cycles:u -c 1000000 -G "$G/a" -- ./inside a loop 2000000
	perf script -F comm | xargs -n 1 >names
	expect "$(sort -u names)" = loop
	expect_near "$(wc -l <names)" 128 1
}
