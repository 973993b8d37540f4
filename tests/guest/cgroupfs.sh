# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# For the suites that need cgroups.

CGROUPFS=/sys/fs/cgroup

# make_cgroups NAME...: below one of the test's own, which G then names. The
# program "./inside NAME COMMAND..." runs a command in one of them.
make_cgroups() {
	G=${PWD##*/}
	mkdir "$CGROUPFS/$G"
	(cd "$CGROUPFS/$G" && mkdir "$@")
	cat >inside <<-EOF
		#!/bin/sh
		echo 0 >"$CGROUPFS/$G/\$1/cgroup.procs" && shift && exec "\$@"
	EOF
	chmod +x inside
}

# count_in CGROUP EVENT FILE: from the CSV.
count_in() {
	awk -F, -v cgroup="$1" -v event="$2" '$3 == event && $4 == cgroup { print $1 }' "$3"
}

# expect_turns CGROUP TURNS FILE: of "loop", within 0.5%.
expect_turns() {
	counted=$(count_in "$1" instructions:u "$3")
	figure "${1#*/}: $counted instructions for $((64 * $2))"
	expect_near "$counted" $((64 * $2)) $((64 * $2 / 200))
}
