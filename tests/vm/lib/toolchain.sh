# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# The compilers of the next Debian, for its kernel. They run from the cache, with
# their own libc, so that building needs neither root nor a chroot.

# use_next_libraries DIR...: makes the programs there run with the toolchain's libraries.
use_next_libraries() {
	local root=$CACHE/toolchain/root file loader

	find "$@" -type f -executable | while read -r file; do
		loader=$(patchelf --print-interpreter "$file" 2>/dev/null) || continue
		[[ $loader != "$root"/* ]] || continue
		patchelf --force-rpath --set-rpath "$root/usr/lib/$(gcc -dumpmachine)" "$file"
		patchelf --set-interpreter "$root$loader" "$file"
	done
}

fetch_toolchain() {
	local root=$1/root

	empty_dir "$1"
	mkdir "$1/bin"
	merge_usr "$root"
	FROM=$NEXT_SUITE apt_open "$(dpkg --print-architecture)"
	unpack_closure "$root" gcc-14-{aarch64,x86-64}-linux-gnu libelf1t64 libssl3t64
	make_links_relative "$root"
	use_next_libraries "$root"/usr/{bin,libexec}
	ln -s "$root"/usr/bin/{aarch64,x86_64}-linux-gnu-* "$1/bin"
}

# Provides $CACHE/toolchain/bin.
need_toolchain() {
	cached toolchain "$CACHE" fetch_toolchain
}
