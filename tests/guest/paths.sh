# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Records the programs in programs/tree, and checks the paths that report finds.

# sample METHOD PROGRAM SHAPE: the periods are odd, so as not to keep step with the program.
sample() {
	pmuctl record -N -e "${EVENT:-cycles:u}" -c "${PERIOD:-50021}" --call-graph "$1" -- \
		"$2" "$3" 3
}

# Writes each path's share to the file paths. What leads to main is left out.
list_paths() {
	pmuctl report --folded | awk '{
		sub(/^[^;]*;(.*;main;|_start;)?/, "", $1)
		weights[$1] += $NF
		total += $NF
	} END {
		for (path in weights)
			printf "%.2f %s\n", 100 * weights[path] / total, path
	}' | sort -rn >paths
}

# share_of PATTERN: of the paths that match, in the file paths.
share_of() {
	grep -E " ($1)\$" paths | awk '{ sum += $1 } END { print sum + 0 }'
}

# expect_path PATTERN PERCENT: within a point, of which the loader takes up to half.
expect_path() {
	(expect_near "$(share_of "$1")" "$2" 1) || fail "$1: $(head -n 20 paths)"
}

# expect_only PATH FUNCTION: both are patterns. No other path has that function.
expect_only() {
	expect "$(grep -E "[ ;]($2)(;|\$)" paths | grep -Ev " ($1)\$")" = ''
}

# expect_tree LEAF: that is the path to the function that has no frame.
expect_tree() {
	list_paths
	shares=
	for pair in left:10 'left;shared:20' 'right;shared:8' 'right;inlined:12' \
		'recurse;recurse;recurse;recurse:14' "$1:16" 'library_entry;library_work:20'; do
		expect_path "grow_tree;${pair%:*}" "${pair#*:}"
		shares=$shares/$(share_of "grow_tree;${pair%:*}")
	done
}

# expect_cut PERCENT [ADVICE]
expect_cut() {
	expect_status 0 pmuctl report
	expect_near "$(sed -n 's/^# Chains cut short: \(.*\)%$/\1/p' out)" "$1" 1
	[ $# = 1 ] ||
		expect_near "$(sed -n "s/^pmuctl: \([0-9.]*\)% of the chains.*$2.*/\1/p" err)" "$1" 1
}
