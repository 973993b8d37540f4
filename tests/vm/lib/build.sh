# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Builds for a guest. They run in a mirror of the checkout, which therefore
# stays clean, and make redoes only what changed since any clone's last build.

BUILD_INPUTS=(Kbuild VERSION examples include src tools tests/kunit tests/unit.h
	tests/guest/programs tests/guest/modules tests/vm/qemu/lab.h
	tests/bench/cost tests/bench/floor tests/bench/marks.h)
# Left in the checkout by a build there, or in the mirror by ours.
BUILD_OUTPUTS=('*.o' '*.ko' '*.mod' '*.mod.c' '*.gcno' '.*' Module.symvers
	modules.order src/compat/features.h '*.answer')

# mirror_checkout DIR
mirror_checkout() {
	(cd "$TOP" && rsync -rlpR --checksum --delete \
		"${BUILD_OUTPUTS[@]/#/--exclude=}" "${BUILD_INPUTS[@]}" "$1")
}

# kbuild KERNEL DIR ARG...: build the modules in DIR.
kbuild() {
	local kernel=$CACHE/kernel-$DEBIAN_ARCH-$1 flags=(KCFLAGS=-Werror)

	# gcov derives most counts from others, so a lost increment could show a line as run.
	[[ $1 != coverage ]] || flags=(GCOV_PROFILE=y KCFLAGS=-fprofile-update=atomic)
	[[ $1:$KERNEL_ARCH != coverage:arm64 ]] || flags[1]+=' -mno-outline-atomics'
	PATH=$kernel/bin:$PATH make -s -C "$kernel/build" M="$2" -j"$(nproc)" \
		ARCH="$KERNEL_ARCH" CROSS_COMPILE="$TRIPLET-" \
		CONFIG_DEBUG_INFO_BTF_MODULES= CONFIG_PAHOLE_VERSION=0 W=1 "${flags[@]}" "${@:3}" modules
}

# mirror_name KERNEL: its entry in the cache.
mirror_name() {
	# Checkouts that take turns at one mirror would rebuild each other's changes.
	echo "build-$DEBIAN_ARCH-$1${PMUCTL_MIRROR:+-$PMUCTL_MIRROR}"
}

# cross_make DIR ARG...
cross_make() {
	local sysroot=$CACHE/sysroot-$DEBIAN_ARCH

	make -s -C "$1" -j"$(nproc)" CC="$TRIPLET-gcc" AR="$TRIPLET-ar" \
		CFLAGS="-O2 -g -Werror --sysroot=$sysroot" \
		CPPFLAGS="-isystem $sysroot/usr/include/$TRIPLET" \
		LDFLAGS="--sysroot=$sysroot -L$sysroot/usr/lib/$TRIPLET" "${@:2}"
}

# The functions below take the mirror, a directory for the results, and the
# kernel's name.

build_module() {
	kbuild "$3" "$1"
	"$TRIPLET-strip" --strip-debug -o "$2/pmuctl.ko" "$1/pmuctl.ko"
}

build_utility() {
	cross_make "$1/tools" O="$1/build"
	cp "$1/build/pmuctl" "$2"
}

build_test_programs() {
	cross_make "$1/tools" O="$1/build"
	cross_make "$1/tests/guest/programs" O="$1/build/tests" BUILD="$1/build"
	find "$1/build/tests" -maxdepth 1 -type f -executable -exec cp -t "$2" {} +
}

build_test_modules() {
	local dir

	kbuild "$3" "$1"
	for dir in "$1"/{examples/driver,tests/kunit,tests/guest/modules}; do
		kbuild "$3" "$dir" KBUILD_EXTRA_SYMBOLS="$1/Module.symvers"
		find "$dir" -name '*.ko' -exec cp -t "$2" {} +
	done
}

build_bench() {
	cross_make "$1/tools" O="$1/build"
	cross_make "$1/tests/bench/cost" O="$1/build/bench" BUILD="$1/build"
	kbuild "$3" "$1"
	kbuild "$3" "$1/tests/bench/floor"
	cp "$1/build/bench/cost" "$1/tests/bench/floor/pmu_floor.ko" "$2"
}

# build_unless_current MIRROR KERNEL PART
build_unless_current() {
	local results=$1/results/$3 sources

	sources=$(cd "$TOP" && find "${BUILD_INPUTS[@]}" tests/vm/lib/build.sh \
		-type f -exec sha256sum {} + | LC_ALL=C sort | digest)
	if [[ -f $results.key && $(<"$results.key") == "$sources" ]]; then
		return
	fi
	rm -f "$results.key"
	empty_dir "$results"
	mirror_checkout "$1"
	"build_$3" "$1" "$results" "$2" >&2
	echo "$sources" >"$results.key"
}

build_and_copy() {
	local entry=$1 kernel=$2 part=$3 destination=$4 key

	key=$(generation "kernel-$DEBIAN_ARCH-$kernel" &&
		generation "sysroot-$DEBIAN_ARCH")
	refresh "$entry" "$key" empty_dir
	build_unless_current "$CACHE/$entry" "$kernel" "$part"
	mkdir -p "$destination"
	cp -a "$CACHE/$entry/results/$part/." "$destination"
}

# build KERNEL PART DIR: put module, utility, test_programs, test_modules or bench,
# built for this machine and kernel, in DIR.
build() {
	local entry

	entry=$(mirror_name "$1")
	need_kernel "$1"
	need_sysroot
	locked "$entry" build_and_copy "$entry" "$@"
}
