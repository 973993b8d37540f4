# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2154 # bats sets lines and output
# For tests of what the utility refuses.

bats_require_minimum_version 1.5.0

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# refuses TEXT ARGUMENT...
refuses() {
	run -125 pmuctl "${@:2}"
	[ "${#lines[@]}" = 1 ]
	[[ $output == "pmuctl: "*"$1"*"; "* ]]
}
