# SPDX-License-Identifier: GPL-2.0-only
# The headers and the files that DKMS reads.

setup() {
	cd "$BATS_TEST_DIRNAME/../.." || return
}

@test "the headers compile alone, as C and as C++" {
	for header in include/uapi/pmuctl.h tools/lib/libpmuctl.h; do
		for language in 'c -std=c99' 'c++ -std=c++11'; do
			# shellcheck disable=SC2086 # a language and its standard
			gcc -x $language -Iinclude/uapi -Wall -Wextra -Wpedantic -Werror \
				-fsyntax-only "$header"
		done
	done
}

# Then they are also the same for 32-bit callers, who align __u64 differently.
@test "the ABI's structures have no hidden padding" {
	gcc -x c -Wpadded -Werror -fsyntax-only include/uapi/pmuctl.h
}

@test "the tools build in a path with a space" {
	mkdir "$BATS_TEST_TMPDIR/a b"
	cp -R Makefile VERSION include tools "$BATS_TEST_TMPDIR/a b"
	env -u O -u MAKEFLAGS make -s -C "$BATS_TEST_TMPDIR/a b" CFLAGS=-O0 tools
	"$BATS_TEST_TMPDIR/a b/build/pmuctl" --version
}

@test "the library's example builds" {
	# shellcheck disable=SC2016 # a fence, not a command
	sed -n '/^```c$/,/^```$/{/^```$/q; /^```c$/!p}' docs/library.md |
		gcc -Wall -Werror -D_GNU_SOURCE -Iinclude/uapi -Itools/lib \
			-o "$BATS_TEST_TMPDIR/region" tools/lib/*.c -x c -
}

@test "DKMS has the version of the utility" {
	# shellcheck source=/dev/null
	. ./dkms.conf
	[ "$(pmuctl --version)" = "$PACKAGE_NAME $PACKAGE_VERSION" ]
}
