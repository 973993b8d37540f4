# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Recordings whose every number is known, about two small libraries. See forge.c.

bats_require_minimum_version 1.5.0

# library FILE FUNCTION...: each is 16 bytes, followed by 16 that have no name.
library() {
	local name

	for name in "${@:2}"; do
		printf '.type %s, %%function\n%s: .fill 16\n.size %s, 16\n.fill 16\n' \
			"$name" "$name" "$name"
	done | cc -x assembler -shared -nostdlib -Wl,--build-id,-z,noexecstack -o "$1" -
}

# place BASE FILE: prints its mapping, and defines each function as an address within it.
place() {
	local address name

	while read -r address _ name; do
		printf 's/@%s\\b/%d/g\n' "$name" $(($1 + 0x$address + 4))
	done < <(nm "$2" | grep -i ' t ') >>"$BATS_FILE_TMPDIR/addresses"
	echo "map $1 0x100000 0 $2"
}

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	library app main parse eval walk
	library libutil.so.1 hash copy
	{ place 0x10000000 "$PWD/app" && place 0x20000000 "$PWD/libutil.so.1"; } >maps
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$PWD XDG_CACHE_HOME=$PWD
}

# forged [FILE] <SCRIPT: @NAME is a function's address, "maps" maps both libraries,
# and "N x LINE" repeats a line.
forged() {
	sed -e "/^\s*maps$/{r $BATS_FILE_TMPDIR/maps" -e 'd}' -f "$BATS_FILE_TMPDIR/addresses" |
		awk '{ n = $2 == "x" ? $1 : 1; sub(/^[ \t]*[0-9]+ x /, ""); while (n--) print }' |
		forge "${1-perf.data}"
}

# The call tree that most tests use: 100 samples that weigh 10 each.
known_tree() {
	forged "$@" <<-EOF
		event cycles 0
		comm app
		maps
		weight 10
		40 x sample @hash @parse @main
		10 x sample @parse @main
		20 x sample @hash @eval @main
		25 x sample @copy @walk @walk @eval @main
		5 x sample @main
	EOF
}

# shows COMMAND ARGUMENT... <LINES: all but comments, however they are spaced.
shows() {
	pmuctl "$@" >out 2>err
	diff -u <(sed -E 's/\s+/ /g; s/^ //') <(sed -E '/^(#|$)/d; s/\s+/ /g; s/^ //' out)
}

# query EXPRESSION COMMAND ARGUMENT...
query() {
	pmuctl "${@:2}" --json 2>err | jq -c "$1"
}

# refuses TEXT ARGUMENT...
refuses() {
	run -125 pmuctl "${@:2}"
	# shellcheck disable=SC2154 # run sets them
	[ "${#lines[@]}" = 1 ] && [[ $output == "pmuctl: "*"$1"*"; "* ]]
}
