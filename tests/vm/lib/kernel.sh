# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Guest kernels. Each entry of the cache holds "image", "build" (the tree that
# modules build against) and "modules" (what init loads, in name order).

# Debian's oldest, current and newest, the current one with PREEMPT_RT, and our own three.
# shellcheck disable=SC2034 # for tests/vm/run
KERNELS=(6.1 6.12 7.3 6.12-rt debug coverage lean)
# What a stock kernel lacks to talk to the host.
TRANSPORT_MODULES="virtio virtio_ring virtio_mmio virtio_pci_legacy_dev
	virtio_pci_modern_dev virtio_pci virtio_console"
# perf's energy events and containers' file system, which init loads if it can.
OPTIONAL_MODULES="rapl overlay"

# suite_of NAME
suite_of() {
	[[ $1 == 6.* ]] && echo "$SUITE" || echo "$NEXT_SUITE"
}

# release_of NAME ARCH: what "uname -r" says of the newest such kernel in the archive.
release_of() {
	private_cache pkgnames linux-headers- | sed 's/^linux-headers-//' |
		grep -E "^${1%-rt}\.[0-9]+(-[0-9]+|\+deb[0-9]+)${1#"${1%-rt}"}-$2\$" |
		sort -V | tail -n 1 | grep . || die "Debian has no kernel $1 for $2"
}

fetch_stock_kernel() {
	local dir=$1 arch=$2 FROM release headers images kbuild
	local module file order=10

	FROM=$(suite_of "$3")
	empty_dir "$dir"
	mkdir "$dir"/{root,modules}
	apt_open "$arch"
	release=$(release_of "$3" "$arch")
	headers=linux-headers-$release
	kbuild=$(dependency "$headers" ^linux-kbuild-)
	mapfile -t images < <(private_cache pkgnames linux- |
		grep -Fxf <(printf '%s\n' linux-{image,binary,modules,base}-"$release"))
	unpack "$dir/root" "${images[@]}" "$headers" "$(dependency "$headers" '-common(-rt)?$')"
	(
		apt_open "$(dpkg --print-architecture)"
		unpack "$dir/root" "$kbuild"
	)
	if [[ $FROM != "$SUITE" ]]; then
		use_next_libraries "$dir"/root/usr/lib/linux-kbuild-*
		ln -s "$CACHE/toolchain/bin" "$dir/bin"
	fi

	cp -L "$(find "$dir/root" -type f -name 'vmlinuz*')" "$dir/image"
	ln -s "root/usr/src/$headers" "$dir/build"
	# Debian's Makefile names its other half by absolute path.
	sed -i "s|/usr/src/|$dir/root&|" "$dir/build/Makefile"
	for module in $TRANSPORT_MODULES; do
		file=$(find "$dir/root" -name "$module.ko*")
		if [[ $file ]]; then
			xzcat -f "$file" >"$dir/modules/$order-$module.ko"
			order=$((order + 1))
		fi
	done
	for module in $OPTIONAL_MODULES; do
		find "$dir/root" -name "$module.ko*" -execdir xzcat -f {} + \
			>"$dir/modules/$module.optional"
	done
	find "$dir/modules" -type f -empty -delete
	rm -rf "$dir"/root/{,usr/}lib/modules "$dir"/root/{boot,usr/lib/linux-image-*}
}

fetch_kernel_source() {
	local dir=$1 package=linux-source-$2

	empty_dir "$dir"
	apt_open "$(dpkg --print-architecture)"
	unpack "$APT_STATE" "$package"
	tar -x -f "$APT_STATE/usr/src/$package.tar.xz" -C "$dir" \
		--strip-components=1
}

# Provides $CACHE/linux-source, which also has checkpatch.
need_kernel_source() {
	cached linux-source "" fetch_kernel_source 6.12
}

build_kernel() {
	local dir=$1 source=$CACHE/linux-source
	local make=(make -C "$source" O="$dir/build" -j"$(nproc)"
		ARCH="$KERNEL_ARCH" CROSS_COMPILE="$TRIPLET-")

	mkdir -p "$dir"/{build,modules}
	"${make[@]}" tinyconfig
	"$source/scripts/kconfig/merge_config.sh" -m -O "$dir/build" \
		"$dir/build/.config" "${@:2}"
	"${make[@]}" olddefconfig
	# Kconfig drops an option silently when its dependencies are not met.
	if grep -h ^CONFIG_ "${@:2}" | grep -vxFf "$dir/build/.config"; then
		die "the options above did not take effect"
	fi
	"${make[@]}" "${KERNEL_IMAGE##*/}" modules
	cp "$dir/build/$KERNEL_IMAGE" "$dir/image"
}

prepare_with_clang() {
	local make=(make -C "$CACHE/linux-source" O="$1/build" -j"$(nproc)" CC=clang
		ARCH="$KERNEL_ARCH" CROSS_COMPILE="$TRIPLET-")

	empty_dir "$1"
	mkdir "$1/build"
	cp "$CACHE/kernel-$DEBIAN_ARCH-6.12/build/.config" "$1/build"
	"${make[@]}" olddefconfig modules_prepare
}

# Provides a kernel named clang, with no image. Debian's headers would give clang gcc's options.
need_clang_headers() {
	need_kernel 6.12
	need_kernel_source
	cached "kernel-$DEBIAN_ARCH-clang" "$(generation linux-source)" prepare_with_clang
}

# configure_and_build DIR FILE...: the last word on an option holds.
configure_and_build() {
	grep -h CONFIG_ "${@:2}" | tac | awk -F '[= ]' '!seen[/^#/ ? $2 : $1]++' >"$1/wanted.config"
	build_kernel "$1" "$1/wanted.config"
}

# need_kernel NAME: provides $CACHE/kernel-$DEBIAN_ARCH-NAME.
need_kernel() {
	local entry=kernel-$DEBIAN_ARCH-$1 key
	local configs=("$VM"/config/{base,"base-$DEBIAN_ARCH","$1"}.config)

	if [[ ! -f ${configs[2]} ]]; then
		[[ $(suite_of "$1") == "$SUITE" ]] || need_toolchain
		cached "$entry" "$TRANSPORT_MODULES $OPTIONAL_MODULES" \
			fetch_stock_kernel "$DEBIAN_ARCH" "$1"
		return
	fi
	need_kernel_source
	# Keyed by contents alone: the files' paths differ between clones.
	key=$({
		declare -f build_kernel
		generation linux-source
		grep -h CONFIG_ "${configs[@]}"
	} | digest)
	locked "$entry" refresh "$entry" "$key" configure_and_build "${configs[@]}"
}
