# SPDX-License-Identifier: GPL-2.0-only
# What released programs and recordings rely on.

setup() {
	cd "$BATS_TEST_DIRNAME/../.." || return
}

@test "the ABI is as it was released" {
	tests/package/describe-abi . | diff tests/package/abi.txt - || {
		echo "A line that goes or changes breaks programs, unless it is the size of a"
		echo "structure that has grown. For additions, run:"
		echo "  tests/package/describe-abi . >tests/package/abi.txt"
		false
	}
}

# notices FILE SED-SCRIPT
notices() {
	local copy=$BATS_TEST_TMPDIR/copy

	mkdir -p "$copy/tools"
	cp -R include "$copy"
	cp -R tools/lib "$copy/tools"
	sed -i "$2" "$copy/$1"
	tests/package/describe-abi "$copy" >"$BATS_TEST_TMPDIR/described"
	! cmp -s tests/package/abi.txt "$BATS_TEST_TMPDIR/described"
}

@test "a change to a field, a number, a call or a symbol is noticed" {
	notices include/uapi/pmuctl.h 's/__u32 nr_tasks;/__u64 nr_tasks;/'
	notices include/uapi/pmuctl.h 's/^\(#define PMUCTL_IOC_START.*\))$/\1 + 64)/'
	notices include/uapi/pmuctl.h 's/\(PMUCTL_STATE_SCALED\s*=\) 2/\1 20/'
	notices tools/lib/libpmuctl.h 's/^int pmuctl_fd(/long pmuctl_fd(/'
	notices tools/lib/libpmuctl.map '/pmuctl_close;/d'
}
