# SPDX-License-Identifier: GPL-2.0-only
# The tarball, 'make install' below a DESTDIR, and Debian's packages. Nothing here touches the host.
# shellcheck disable=SC2030,SC2031,SC2154 # run sets them

bats_require_minimum_version 1.5.0

# One unpacked tarball serves all tests. It has no git, and a space in its path.
setup_file() {
	unset MAKEFLAGS MAKELEVEL O PREFIX LIBDIR DESTDIR
	cd "$BATS_TEST_DIRNAME/../.." || return
	VERSION=$(<VERSION)
	TREE="$BATS_FILE_TMPDIR/a b/pmuctl-$VERSION"
	packaging/dist tarball "$BATS_FILE_TMPDIR/a b"
	tar -x -f "$TREE.tar.gz" -C "${TREE%/*}"
	make -s -C "$TREE" CFLAGS=-O0 tools
	export VERSION TREE
}

setup() {
	ROOT="$BATS_TEST_TMPDIR/the root"
	cd "$BATS_TEST_TMPDIR" || return
}

stage() {
	make -s -C "$TREE" CFLAGS=-O0 DESTDIR="$ROOT" "$@"
}

@test "install puts every part in its place, and uninstall leaves only what was there" {
	mkdir -p "$ROOT/usr/local/bin"
	touch "$ROOT/usr/local/bin/other"
	find "$ROOT" | sort >before
	stage install
	for file in bin/pmuctl sbin/pmuctl-load lib/libpmuctl.{a,so,so.1} lib/pkgconfig/libpmuctl.pc \
		include/{pmuctl.h,libpmuctl.h,libpmuctl/self.h} share/doc/pmuctl/stat.md \
		share/man/{man1/pmuctl{,-stat}.1,man8/pmuctl-load.8} \
		share/bash-completion/completions/pmuctl \
		../src/"pmuctl-$VERSION"/{dkms.conf,Kbuild,src/main.c,include/pmuctl/driver.h} \
		../lib/{udev/rules.d/60-pmuctl.rules,modules-load.d/pmuctl.conf}; do
		[ -f "$ROOT/usr/local/$file" ]
	done
	stage install
	stage uninstall
	find "$ROOT" | sort | diff before -
	run ! stage uninstall
	[[ $output == *'nothing is installed'* ]]
}

@test "an upgrade takes away what the old version had" {
	stage install
	mv "$ROOT/usr/src/pmuctl-$VERSION" "$ROOT/usr/src/pmuctl-0.0.1"
	sed -i "s/pmuctl-$VERSION/pmuctl-0.0.1/" "$ROOT/usr/local/share/pmuctl/manifest"
	stage install
	[ "$(ls "$ROOT/usr/src")" = "pmuctl-$VERSION" ]
}

@test "a program builds against the installed library with pkg-config alone" {
	make -s -C "$TREE" CFLAGS=-O0 install-tools PREFIX="$PWD/prefix"
	export PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig
	[ "$(pkg-config --modversion libpmuctl)" = "$VERSION" ]
	read -ra flags < <(pkg-config --cflags --libs libpmuctl)
	cc -Wall -Werror -o program "$TREE/examples/five_lines.c" "${flags[@]}"
	LD_LIBRARY_PATH=prefix/lib ldd program | grep -q 'libpmuctl.so.1 => prefix/lib/'
	[ ! -e prefix/sbin ]
}

@test "a PREFIX may end with a slash" {
	stage install-tools PREFIX=/opt/new/
	[ -x "$ROOT/opt/new/bin/pmuctl" ]
	stage uninstall PREFIX=/opt/new
	[ ! -e "$ROOT/opt" ]
}

@test "no source has a name that Kbuild's clean would delete" {
	run -1 grep -E '\.([aios]|ko|dtb|dtbo|lst|su|ll|mod|mod\.c|d|tmp|symtypes|gcno)$' "$TREE/FILES"
}

@test "an archive is not made without a file of its list" {
	mkdir tree
	cp -R "$TREE"/{packaging,VERSION} tree
	printf 'VERSION\nmissing.c\n' >tree/FILES
	run ! tree/packaging/dist tarball out
	[[ $output == *missing.c* && ! $(ls out) ]]
}

@test "a relative PREFIX is refused" {
	run ! stage install PREFIX=here
	[[ $output == *'must begin with a slash'* ]]
	[ ! -e "$ROOT" ]
}

@test "the version is written in one place" {
	# shellcheck disable=SC2016 # for the inner shell
	[ "$(bash -c '. "$0" && echo "$PACKAGE_VERSION"' "$TREE/dkms.conf")" = "$VERSION" ]
	[ "$("$TREE/build/pmuctl" --version)" = "pmuctl $VERSION" ]
	cd "$TREE"
	[ "$(xargs grep -IlFw "$VERSION" <FILES | grep -v '^docs/')" = VERSION ]
}

@test "each command has a manual page with all its options, which groff takes in silence" {
	stage install
	for command in $("$TREE/build/pmuctl" --help | awk '/^  [a-z]/ { print $1 }'); do
		groff -man -ww -Tascii -rLL=500n -P-cbou \
			"$ROOT/usr/local/share/man/man1/pmuctl-$command.1" >page 2>warnings
		[ ! -s warnings ]
		diff <("$TREE/build/pmuctl" "$command" --help | grep -oE -- '--[a-z-]+') \
			<(grep -oE -- '--[a-z-]+' page)
		[ -f "$ROOT$(grep -oE '/usr/local/share/doc/\S+' page)" ]
	done
}

# offers WORD...: what bash would offer for the last.
offers() {
	local COMP_WORDS=(pmuctl "$@") COMP_CWORD=$# COMPREPLY

	_pmuctl "${PROGRAM:-$TREE/build/pmuctl}" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
	echo "${COMPREPLY[*]}"
}

@test "bash completes commands, options, events and programs" {
	# shellcheck source=packaging/completion.bash
	. "$TREE/packaging/completion.bash"
	[ "$(offers re)" = 'record report' ]
	[ "$(offers stat --per-)" = '--per-core --per-die --per-socket --per-thread' ]
	[ "$(offers record --call)" = --call-graph ]
	[[ " $(offers stat -- ech) " == *' echo '* ]]
	[ "$(offers stat -- ls --a)" = '' ]
	printf '#!/bin/sh\necho "  cycles OR cpu-cycles [Hardware]\n  instructions [Hardware]"' >lister
	chmod +x lister
	[ "$(PROGRAM=./lister offers stat -e cycles,in)" = cycles,instructions ]
}

# headers RELEASE OPTION...
headers() {
	mkdir -p headers/include/{config,generated}
	echo "#define UTS_RELEASE \"$1\"" >headers/include/generated/utsrelease.h
	printf 'CONFIG_%s=y\n' "${@:2}" >headers/include/config/auto.conf
}

refused() {
	run -1 "$TREE/packaging/pmuctl-load" --check headers
	[[ ${#lines[@]} == 1 && $output == *"$1"*'; '* ]]
}

@test "a kernel that will not do is refused with the next step" {
	refused 'no kernel headers'
	for release in 4.19.0 5.15.0-1-generic 6.0.12 6.2.0-39-generic 6.4.16; do
		headers $release X86_64 MODULES PERF_EVENTS TRACEPOINTS
		refused 'too old'
	done
	headers 6.12.1 RISCV MODULES PERF_EVENTS TRACEPOINTS
	refused 'neither arm64 nor x86-64'
	headers 6.12.1 ARM64 MODULES PERF_EVENTS
	refused CONFIG_TRACEPOINTS
	for release in 6.1.0-59-arm64 6.5.0 6.10.2 6.20.1 7.3.8 10.0.0; do
		headers $release ARM64 MODULES PERF_EVENTS TRACEPOINTS
		"$TREE/packaging/pmuctl-load" --check headers
		# shellcheck disable=SC2016 # for the inner shell
		bash -c '. "$0" && [[ $1 =~ $BUILD_EXCLUSIVE_KERNEL ]]' "$TREE/dkms.conf" $release
	done
}

@test "an early 6.1 is told from its updates by its headers" {
	headers 6.1.0-9-arm64 ARM64 MODULES PERF_EVENTS TRACEPOINTS
	mkdir -p headers/source/include/linux
	touch headers/source/include/linux/kernel.h
	refused 'too old'
	touch headers/source/include/linux/cleanup.h
	"$TREE/packaging/pmuctl-load" --check headers
}

@test "a missing library is named before the build" {
	mkdir include
	echo '#error' >include/jansson.h
	run ! make -s -C "$TREE" CPPFLAGS="-I$PWD/include" tools
	[[ $output == *'install the packages libjansson-dev,'* ]]
}

@test "the four packages are clean under lintian" {
	DEB_BUILD_OPTIONS=noautodbgsym "$TREE/packaging/dist" deb out
	[ "$(for deb in out/*.deb; do dpkg-deb -f "$deb" Package; done | LC_ALL=C sort | xargs)" = \
		'libpmuctl-dev libpmuctl1 pmuctl pmuctl-dkms' ]
	lintian --allow-root --fail-on error,warning out/*.deb
}
