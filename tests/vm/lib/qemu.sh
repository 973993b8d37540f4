# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Debian's QEMU, rebuilt with the x86 PMU of tests/vm/qemu.

OWN_QEMU=$CACHE/qemu/qemu-system-x86_64

fetch_qemu_source() {
	empty_dir "$1"
	apt_open "$(dpkg --print-architecture)" deb-src
	(cd "$APT_STATE" && private_apt source --download-only "qemu/$SUITE")
	dpkg-source --no-copy -x "$APT_STATE"/qemu_*.dsc "$1/pristine"
}

# hook_qemu TREE: only what has changed gets a new date, and is compiled again.
hook_qemu() {
	rm -rf "$1/hooked"
	cp -a "$1/pristine" "$1/hooked"
	cp -R "$VM/qemu" "$1/hooked/target/i386/pmu"
	cp "$VM/qemu/devices.mak" "$1/hooked/configs/devices/x86_64-softmmu/pmuctl.mak"
	(cd "$1/hooked" && "$VM/qemu/hooks.sh")
	rsync -rlp --checksum "$1/hooked/" "$1/source"
	rm -rf "$1/hooked"
}

build_qemu() {
	local dir=$1 tree=$CACHE/qemu-source
	local options=(--target-list=x86_64-softmmu --without-default-features
		--without-default-devices --with-devices-x86_64=pmuctl --enable-tcg --enable-plugins
		--disable-debug-info --disable-qom-cast-debug --disable-install-blobs
		--enable-fdt=system --disable-werror)

	hook_qemu "$tree"
	mkdir -p "$tree/build"
	cd "$tree/build" || return
	if [[ ! -f options || $(<options) != "${options[*]}" ]]; then
		../source/configure "${options[@]}"
		echo "${options[*]}" >options
	fi
	ninja -j"$(nproc)" qemu-system-x86_64
	# By a new name first: a guest may be running on the old one.
	cp qemu-system-x86_64 "$dir/new"
	mv "$dir/new" "$OWN_QEMU"
}

# Provides $OWN_QEMU.
need_qemu() {
	local sources

	cached qemu-source "" fetch_qemu_source
	sources=$(cd "$VM/qemu" && find . -type f -exec sha256sum {} + | LC_ALL=C sort | digest)
	cached qemu "$sources $(generation qemu-source)" build_qemu
}
