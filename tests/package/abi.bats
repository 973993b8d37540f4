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

# A recording stays here for each format that was released, with what perf printed for it.
@test "kept recordings open whole, and read as perf read them" {
	env -u MAKEFLAGS make -s -C tools O="$BATS_TEST_TMPDIR" CFLAGS=-O0 "$BATS_TEST_TMPDIR/pmuctl"
	for recording in tests/package/recordings/*.data; do
		HOME=$BATS_TEST_TMPDIR "$BATS_TEST_TMPDIR/pmuctl" script -i "$recording" \
			-F comm,pid,tid,time,period,event,ip | diff "${recording%.data}.txt" -
	done
}

# notices FILE SED-SCRIPT
notices() {
	local copy=$BATS_TEST_TMPDIR/copy

	mkdir -p "$copy"
	cp -R include tools "$copy"
	tests/package/describe-abi "$copy" | cmp tests/package/abi.txt -
	sed -i "$2" "$copy/$1"
	tests/package/describe-abi "$copy" >"$BATS_TEST_TMPDIR/described"
	! cmp -s tests/package/abi.txt "$BATS_TEST_TMPDIR/described"
}

@test "a change to a field, a number, a call, a symbol or an option is noticed" {
	notices include/uapi/pmuctl.h 's/__u32 nr_tasks;/__u64 nr_tasks;/'
	notices include/uapi/pmuctl.h 's/(PMUCTL_IOC_TYPE, 0x44)/(PMUCTL_IOC_TYPE, 0x84)/'
	notices include/uapi/pmuctl.h 's/\(PMUCTL_STATE_SCALED\s*=\) 2/\1 20/'
	notices tools/lib/libpmuctl.h 's/^int pmuctl_fd(/long pmuctl_fd(/'
	notices tools/lib/libpmuctl.map '/pmuctl_close;/d'
	notices include/pmuctl/driver.h 's/u32 wrap_ms;/u32 wrap_us;/'
	notices tools/pmuctl/report.c 's/"no-group"/"ungrouped"/'
}
