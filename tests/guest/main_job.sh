# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# What users do first, on Debian's oldest and newest kernels.
# guest: --icount --kernel 6.1
# guest: --icount --kernel 6.1 --machine intel
# guest: --icount --kernel 7.3
# guest: --icount --kernel 7.3 --machine intel

SQLITE="sqlite3 :memory: 'create table w(x)' '.import /usr/share/dict/words w'"

test_the_selftest_passes() {
	expect_status 0 pmuctl selftest
	expect_text ' 0 failed, 0 skipped' out
}

test_a_count_is_exact_and_is_perfs() {
	expect "$(longer_by pmuctl instructions:u 100000)" -eq 6400000
	expect "$(count pmuctl instructions:u -- loop 1000)" -eq "$(count perf instructions:u -- loop 1000)"
}

test_a_real_program_is_profiled_with_chains() {
	expect_status 0 pmuctl record -g -- sh -c "$SQLITE"
	expect_text '\(0 lost' err
	expect_status 0 pmuctl report --no-children -g none
	expect_text 'libsqlite3.* sqlite3VdbeExec' out
	expect_status 0 pmuctl report --folded
	expect_text '^sqlite3;.*;handle_mm_fault;' out
	expect_status 0 perf report --stdio --no-children -g none
	expect_text 'sqlite3VdbeExec' out
}

test_perf_is_refused_its_turn_and_told_of() {
	expect_error 125 'perf' perf stat -a -e cycles -o /dev/null -- pmuctl stat -e cycles -- true
	reload
}
