# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The guests' root file system, and the libraries to cross-compile against.

# dash, because busybox's shell prefers its own applets to real programs.
ROOT_PACKAGES="linux-perf/$SUITE-backports busybox dash util-linux libdw1
	libstdc++6 libcmocka0 libgomp1 libjansson4 libncursesw6 libpfm4 sqlite3 xz-utils wamerican"
SYSROOT_PACKAGES="libc6-dev libdw-dev libiberty-dev libjansson-dev libncurses-dev libcmocka-dev
	libpfm4-dev"

merge_usr() {
	local name

	for name in bin sbin lib lib64; do
		mkdir -p "$1/usr/$name"
		ln -s "usr/$name" "$1/$name"
	done
}

# make_links_relative ROOT: or they would lead to the host's files.
make_links_relative() {
	local link

	find "$1" -type l -lname '/*' | while read -r link; do
		ln -sfnr "$1$(readlink "$link")" "$link"
	done
}

# archive DIR: DIR as an initramfs, on standard output.
archive() {
	(cd "$1" && find . -print0 | cpio -0 -o -H newc -R 0:0 --quiet)
}

fetch_root() {
	local root=$1/root

	empty_dir "$1"
	merge_usr "$root"
	apt_open "$2"
	# shellcheck disable=SC2086 # a list of words
	unpack_closure "$root" $ROOT_PACKAGES
	# Every byte is unpacked by an emulated CPU at each boot.
	find "$root/usr/share" -mindepth 1 -maxdepth 1 ! -name dict \
		-exec rm -rf {} +
	rm -rf "$root"/usr/lib/{python3*,systemd,*/perl*,*/gconv,*/security} \
		"$root"/usr/lib/*/{libdb-*,libsqlite3.a,libapt*} \
		"$root"/usr/bin/{perl*,python*,dpkg*,trace} "${root:?}"/{etc,var}
	mkdir -p "$root"/{dev,etc,out,proc,root,run,sys,tmp,with}
	printf '%s\n' root:x:0:0::/root:/bin/sh nobody:x:65534:65534::/:/bin/sh \
		>"$root/etc/passwd"
	printf '%s\n' root:x:0: nogroup:x:65534: >"$root/etc/group"
	archive "$root" >"$1/root.cpio"
}

# What few tests need, and the others should not wait for: python3, perf 6.1, and
# addr2line, without which perf finds no inlined functions.
fetch_extras() {
	local all=$1/all root=$1/root

	empty_dir "$1"
	mkdir -p "$all" "$root"
	apt_open "$2"
	unpack "$all" "linux-perf/$SUITE" libbinutils "binutils-${3//_/-}" \
		python3-minimal python3.11-minimal libpython3.11-minimal
	mv "$all/usr/bin/perf" "$all/usr/bin/perf-6.1"
	mv "$all/usr/bin/$3-addr2line" "$all/usr/bin/addr2line"
	(cd "$all" && cp -a --parents -t "$root" usr/bin/{perf-6.1,addr2line,python3*} \
		usr/lib/python3.11 usr/lib/*/lib{bfd,sframe}*)
	rm -rf "$all"
	archive "$root" >"$1/extras.cpio"
}

# tmux, the descriptions of common terminals, and the locale C.UTF-8.
fetch_terminal() {
	local all=$1/all root=$1/root

	empty_dir "$1"
	merge_usr "$all"
	mkdir "$root"
	apt_open "$2"
	unpack "$all" tmux libevent-core-2.1-7 libutempter0 ncurses-base libc-bin
	(cd "$all" && cp -a --parents -t "$root" usr/bin/tmux usr/lib/{terminfo,locale} \
		usr/lib/*/lib{event,utempter}*)
	rm -rf "$all"
	archive "$root" >"$1/terminal.cpio"
}

fetch_sysroot() {
	empty_dir "$1"
	merge_usr "$1"
	apt_open "$2"
	# shellcheck disable=SC2086 # a list of words
	unpack_closure "$1" $SYSROOT_PACKAGES
	make_links_relative "$1"
}

# Provides $CACHE/root-$DEBIAN_ARCH/root.cpio.
need_root() {
	cached "root-$DEBIAN_ARCH" "$ROOT_PACKAGES" fetch_root "$DEBIAN_ARCH"
}

# Provides $CACHE/extras-$DEBIAN_ARCH/extras.cpio.
need_extras() {
	cached "extras-$DEBIAN_ARCH" '' fetch_extras "$DEBIAN_ARCH" "$TRIPLET"
}

# Provides $CACHE/terminal-$DEBIAN_ARCH/terminal.cpio.
need_terminal() {
	cached "terminal-$DEBIAN_ARCH" '' fetch_terminal "$DEBIAN_ARCH"
}

# Provides $CACHE/sysroot-$DEBIAN_ARCH.
need_sysroot() {
	cached "sysroot-$DEBIAN_ARCH" "$SYSROOT_PACKAGES" \
		fetch_sysroot "$DEBIAN_ARCH"
}
