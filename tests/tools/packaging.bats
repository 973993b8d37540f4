# SPDX-License-Identifier: GPL-2.0-only
# The headers and the shared library.

setup() {
	cd "$BATS_TEST_DIRNAME/../.." || return
}

# Builds the library in $LIBRARY, once, and without the sanitizers.
need_library() {
	LIBRARY=$BATS_FILE_TMPDIR/library
	export PKG_CONFIG_PATH=$LIBRARY LD_LIBRARY_PATH=$LIBRARY
	env -u MAKEFLAGS make -s -C tools O="$LIBRARY" CFLAGS=-O0 library
}

# Those that the public headers declare, as the compiler sees them.
public_functions() {
	(cd "$LIBRARY/include" && find . -name '*.h' -printf '#include <%P>\n') |
		gcc -x c -I"$LIBRARY/include" -fsyntax-only -aux-info "$BATS_TEST_TMPDIR/aux" -
	sed -nE "s|^/\* $LIBRARY/.* extern [^(]*[ *](\w+) \(.*|\1|p" "$BATS_TEST_TMPDIR/aux" | sort
}

@test "the headers compile alone, as C and as C++" {
	for header in include/uapi/pmuctl.h tools/lib/libpmuctl.h tools/lib/libpmuctl/*.h; do
		for language in 'c -std=c99' 'c++ -std=c++11'; do
			# shellcheck disable=SC2086 # a language and its standard
			gcc -x $language -Iinclude/uapi -Itools/lib -Wall -Wextra -Wpedantic \
				-Werror -fsyntax-only "$header"
		done
	done
}

# Then they are also the same for 32-bit callers, who align __u64 differently.
@test "the ABI's structures have no hidden padding" {
	gcc -x c -Wpadded -Werror -fsyntax-only include/uapi/pmuctl.h
}

@test "the shared library exports just what the headers declare, with a version" {
	need_library
	public_functions | grep -qx pmuctl_open
	nm -D --defined-only "$LIBRARY/libpmuctl.so" | awk '$2 != "A" { print $3 }' |
		sed 's/@@LIBPMUCTL_[0-9.]*$//; t; s/$/ has no version/' | sort |
		diff <(public_functions) -
	sed -n 's/^\t\(\w*\);$/\1/p' tools/lib/libpmuctl.map | sort | diff <(public_functions) -
}

@test "the shared library has a soname, and needs only libc" {
	need_library
	[ "$(objdump -p "$LIBRARY/libpmuctl.so" | awk '/NEEDED|SONAME/ && !/ld-linux/ { print $2 }' |
		xargs)" = 'libc.so.6 libpmuctl.so.1' ]
	[ "$(nm -D --undefined-only "$LIBRARY/libpmuctl.so" | grep ' U ' | grep -v @GLIBC_)" = '' ]
}

@test "the static library takes no names from a program" {
	need_library
	nm -g --defined-only "$LIBRARY/libpmuctl.a" >"$BATS_TEST_TMPDIR/names"
	grep -q ' pmuctl_open$' "$BATS_TEST_TMPDIR/names"
	[ "$(awk 'NF == 3 && $3 !~ /^pmuctl_/' "$BATS_TEST_TMPDIR/names")" = '' ]
}

@test "the library's every function links from C++" {
	need_library
	{
		(cd "$LIBRARY/include" && find . -name '*.h' -printf '#include <%P>\n')
		public_functions | sed 's/.*/auto *use_& = \&&;/'
		echo 'int main() {}'
	} >"$BATS_TEST_TMPDIR/all.cc"
	# shellcheck disable=SC2046 # several options
	g++ -o "$BATS_TEST_TMPDIR/all" "$BATS_TEST_TMPDIR/all.cc" \
		$(pkg-config --cflags --libs libpmuctl)
}

@test "the library's examples in the docs build with pkg-config alone, and run" {
	need_library
	[ "$(pkg-config --modversion libpmuctl)" = "$(cat VERSION)" ]
	for page in library regions; do
		# shellcheck disable=SC2016 # a fence, not a command
		sed -n '/^```c$/,/^```$/{/^```$/q; /^```c$/!p}' docs/$page.md >"$BATS_TEST_TMPDIR/$page.c"
	done
	cd "$BATS_TEST_TMPDIR"
	for page in library regions; do
		# shellcheck disable=SC2046 # several options
		cc -Wall -Werror -o $page $page.c $(pkg-config --cflags --libs libpmuctl)
		[ -d /sys/module/pmuctl ] || [ "$(./$page 2>&1 | grep -c 'not loaded; ')" = 1 ]
	done
	./regions
}

@test "the library's regions outlast a plug-in in C++" {
	need_library
	read -ra flags < <(pkg-config --cflags libpmuctl)
	flags+=(-Itests -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64)
	cc "${flags[@]}" -rdynamic -o "$BATS_TEST_TMPDIR/host" tests/tools/regions/{host,module}.c
	for kind in so a; do
		g++ "${flags[@]}" -shared -fPIC -o "$BATS_TEST_TMPDIR/plugin.so" \
			tests/tools/regions/plugin.cc "$LIBRARY/libpmuctl.$kind"
		PMUCTL_EVENTS=cycles PMUCTL_FORMAT=csv "$BATS_TEST_TMPDIR"/{host,plugin.so} \
			2>"$BATS_TEST_TMPDIR/out"
		grep -qx unloaded "$BATS_TEST_TMPDIR/out"
		[ "$(awk -F, '$2 == "sum" { print $1, $9, $10 }' "$BATS_TEST_TMPDIR/out" | xargs)" = \
			'thrown 64 exact whole 704 exact' ]
	done
}
