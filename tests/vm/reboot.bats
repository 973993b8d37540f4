# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2016 # commands are for the guest
# What takes two boots.

vm() {
	"$BATS_TEST_DIRNAME/run" --machine x86-nopmu --cpus 1 "$@"
}

# Not the modules and trampolines above it, which perf names only now and then.
in_kernel() {
	grep '^ *ffffffff[89ab]' "$1"
}

@test "a recording keeps the kernel's names when KASLR has moved it" {
	cd "$BATS_TEST_TMPDIR"
	vm --out first -- 'set -e; cd /out; grep -m1 " _text$" /proc/kallsyms >text
		PMUCTL_BUILDID_DIR=cache pmuctl record -e cpu-clock:k -- find /sys >/dev/null
		perf script -F ip,sym >perf'
	# One boot in some hundreds puts it in the same place.
	for _ in 1 2 3; do
		vm --with first --out second -- 'set -e; cp -r /with/first/* .; chmod 700 cache
			grep -m1 " _text$" /proc/kallsyms >/out/text
			pmuctl script -F ip,sym >/out/running
			sysctl -qw kernel.kptr_restrict=2
			PMUCTL_BUILDID_DIR=cache pmuctl script -F ip,sym >/out/cached'
		cmp -s first/text second/text || break
	done
	[ "$(<first/text)" != "$(<second/text)" ]
	in_kernel first/perf >expected
	(($(awk '{ print $2 }' expected | sort -u | wc -l) > 20))
	in_kernel second/running | diff -b expected -
	in_kernel second/cached | diff -b expected -
}
