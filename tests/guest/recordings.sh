# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# What the suites of record share.

# Each test has a cache of its own, so that no name can come from another's.
use_own_cache() {
	export PMUCTL_BUILDID_DIR="$PWD/cache"
}

record() {
	use_own_cache
	pmuctl record -e cycles:u -c 200000 "$@"
}

# place BUILD PATH
place() {
	cp "$(command -v "guise_$1")" "$2"
}

# expect_report OPTION...: report has no complaint. Its table goes to the file out.
expect_report() {
	expect_status 0 pmuctl report "$@"
	expect "$(cat err)" = ''
}

# expect_share FUNCTION PERCENT: in out, within 5 points.
expect_share() {
	(expect_near "$(share "$1" out)" "$2" 5) || fail "$1: $(head -n 30 out err)"
}

# expect_perf_share FUNCTION PERCENT OPTION...: the same of perf, which has no complaint.
expect_perf_share() {
	function=$1 percent=$2
	shift 2
	expect_status 0 perf report --stdio --no-children -g none "$@"
	expect "$(cat err)" = ''
	expect_share "$function" "$percent"
}

# number_before WORD: in record's last line, which is in the file err.
number_before() {
	tail -n 1 err | sed -n "s/.*[ (]\([0-9.]*\) $1.*/\1/p"
}
