# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Call trees whose return addresses are signed.
# guest: --icount --machine arm64-pauth

# shellcheck source=tests/guest/paths.sh
. "$HERE/paths.sh"

test_the_tree() {
	sample dwarf tree-guarded tree
	expect_tree 'parent;leaf'
	expect_cut 0
}

test_a_signal_handler() {
	sample dwarf tree-guarded signal
	list_paths
	expect_path 'grow_signal;(raise|gsignal);[^;]*;__kernel_rt_sigreturn;handler' 100
}
