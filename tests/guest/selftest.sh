# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# 'pmuctl selftest' on PMUs that work.
# guest: --icount
# guest: --icount --machine intel
# guest: --icount --machine amd
# guest: --machine intel-hybrid --cpus 4 --packages 2

test_it_passes_and_leaves_no_counter_out() {
	nr_counters=$(pmuctl info |
		awk '$3 == "general" { n += $2 + $6 } END { print n }')
	nr_kinds=$(pmuctl info | grep -c ' general ')
	expect_status 0 pmuctl selftest
	expect "$(grep -c '^  passed  counter [0-9]' out)" -eq "$nr_counters"
	expect "$(grep -c '^  passed  overflow [0-9]' out)" -eq "$nr_counters"
	for check in sampling switching hand-back perf; do
		expect "$(grep -c "^  passed  $check " out)" -eq "$nr_kinds"
	done
	expect_text ' 12800000 instructions; 12800000 by arithmetic' out
	expect_text "^$((2 * nr_counters + 4 * nr_kinds)) passed, 0 failed, 0 skipped" out
	expect_text "^kernel +$(uname -r | sed 's/+/./') " out
}

test_a_user_gets_the_same_as_json() {
	open_the_device
	echo 0 2>/dev/null >/proc/sys/kernel/nmi_watchdog || true
	expect_status 0 as_nobody pmuctl selftest --json
	expect_text '"failed": 0' out
	expect_text '"check": "sampling"' out
	expect "$(grep -c '"result": "passed"' out)" -eq "$(sed -n 's/.*"passed": \(.*\),/\1/p' out)"
}

test_it_says_when_perf_is_in_the_way() {
	expect_status 125 perf stat -a -e cycles -o /dev/null -- pmuctl selftest
	expect_text '^pmuctl: .*perf' err
}
