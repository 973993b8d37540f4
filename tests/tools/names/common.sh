# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# For the tests of names. What they expect comes from binutils.

bats_require_minimum_version 1.5.0

SOURCES=$BATS_TEST_DIRNAME/names
X86=x86_64-linux-gnu
ARM64=aarch64-linux-gnu
export SOURCES X86 ARM64
# The triplet of the compiler and the binutils to use.
TOOLS=$X86

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$PWD/home PMUCTL_BUILDID_DIR=$PWD/cache LC_ALL=C
	unset XDG_CACHE_HOME PERF_BUILDID_DIR PMUCTL_BUILDID_SIZE
	mkdir home
}

# compile ARGUMENT...: with COMPILER, if that is set.
compile() {
	${COMPILER-$TOOLS-gcc} -O2 -g -nostdlib -Wl,--build-id "$@"
}

# build FILE FLAG...: a program that has all of its code.
build() {
	compile -o "$1" -Wl,-e,fn_start "$SOURCES"/{program,library}.c "${@:2}"
}

# split FILE: moves its symbols and lines to FILE.debug, and leaves the whole as FILE.whole.
split() {
	cp "$1" "$1.whole"
	"$TOOLS-objcopy" --only-keep-debug --compress-debug-sections "$1" "$1.debug"
	"$TOOLS-objcopy" --strip-all --add-gnu-debuglink="$1.debug" "$1"
}

id_of() {
	readelf -n "$1" 2>/dev/null | sed -n 's/.*Build ID: //p'
}

# in_id_tree ROOT FILE: where its debug file belongs.
in_id_tree() {
	local id

	id=$(id_of "$2")
	mkdir -p "$1/usr/lib/debug/.build-id/${id:0:2}"
	echo "$1/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug"
}

# offset_of FUNCTION FILE
offset_of() {
	"$TOOLS-objdump" -dF "$2" | sed -n "s/^[0-9a-f]* <$1> (File Offset: 0x\(.*\)):$/\1/p" | grep .
}

# names PLACES ARGUMENT...: on one line; its notices go to the file "notices".
names() {
	tr ' ' '\n' <<<"$1" | name_places functions "${@:2}" >found 2>notices || return
	paste -sd' ' found
}

# same ACTUAL EXPECTED
same() {
	[[ $1 == "$2" ]] || { printf 'got:      %s\nexpected: %s\n' "$1" "$2" && return 1; }
}

# noticed PATTERN: once, and nothing else.
noticed() {
	cat notices
	[[ $(wc -l <notices) == 1 ]] && grep -q "^pmuctl: .*$1" notices
}

# names_all WHOLE ARGUMENT...: the first and last byte of each function that nm finds in WHOLE.
names_all() {
	local size name offset places=() expected=()

	while read -r _ size _ name; do
		offset=0x$(offset_of "$name" "$1")
		places+=("$(printf '%x %x' "$offset" $((offset + 0x$size - 1)))")
		expected+=("$(printf '%s+0 %s+%x' "$name" "$name" $((0x$size - 1)))")
	done < <("$TOOLS-nm" -S "$1" | grep ' fn_')
	same "${#places[@]}" 6
	same "$(names "${places[*]}" "${@:2}")" "${expected[*]}"
	same "$(<notices)" ''
}

# instructions FILE: writes the files "addresses" and "places" for all in its .text.
instructions() {
	local start offset

	read -r start offset < <("$TOOLS-objdump" -h "$1" | awk '$2 == ".text" { print $4, $6 }')
	"$TOOLS-objdump" -d -j .text --no-show-raw-insn "$1" |
		awk '$1 ~ /^[0-9a-f]+:$/ && !/nop|int3|xchg +%ax,%ax|udf/ { print $1 }' |
		tr -d : >addresses
	perl -ne "printf qq(%x\n), hex() - 0x$start + 0x$offset" addresses >places
}

# lines_of_all WHOLE ARGUMENT...: each instruction's inlined functions and lines are addr2line's.
lines_of_all() {
	instructions "$1"
	"$TOOLS-addr2line" -afi -e "$1" <addresses | perl -0777 -ne '
		for (split /^0x.*\n/m) {
			s/ \(discriminator \d+\)//g;
			s/:\?$/:0/gm;
			my @frames = /(.*)\n(.*)\n/g or next;
			splice @frames, -2, 1;
			print join("\n", @frames) =~ s/(.*)\n(.*)\n/$1 $2 < /gr =~ s/^[^\/]*:0$/?/r, "\n";
		}' >expected
	grep -q ' < .* < ' expected
	name_places sources --mangled "${@:2}" <places >found 2>notices
	diff expected found
	same "$(<notices)" ''
}
