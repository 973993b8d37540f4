# SPDX-License-Identifier: GPL-2.0-only
# Recordings are read on the other architecture as perf reads them at home.

# guest MACHINE STEP OPTION...
guest() (
	# shellcheck source=tests/vm/lib/all.sh
	. "$BATS_TEST_DIRNAME/lib/all.sh"
	use_machine "$1"
	build 6.12 test_programs "$PWD/$1/tests"
	cp "$TOP"/tests/guest/{foreign,tables}.sh "$1/tests"
	"$VM/run" --machine "$1" --icount --with "$1/tests" "${@:3}" -- "/with/tests/foreign.sh $2"
)

# travel FROM TO
travel() {
	local tool kind

	cd "$BATS_TEST_TMPDIR" || return
	guest "$1" make --extras --out made
	guest "$2" read --with made --out read
	for tool in pmuctl perf perf-6.1; do
		grep -q '\[k\] __task_pid_nr_ns$' "made/$tool.flat.rows"
		grep -Eq '^[0-9]{2,3}\.[0-9]+% .* grow_tree$' "made/$tool.fp.rows"
		grep -Eq '^[0-9]{2,3}\.[0-9]+% .* grow_tree$' "made/$tool.dwarf.rows"
		for kind in flat fp dwarf; do
			diff -u {made,read}/"$tool.$kind.rows"
		done
	done
}

@test "files from arm64 are read on x86" {
	travel arm64 intel
}

@test "files from x86 are read on arm64" {
	travel intel arm64
}
