# SPDX-License-Identifier: GPL-2.0-only
# Folded lines, and the file of a flame graph. tests/page looks at the page itself.

bats_require_minimum_version 1.5.0

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	# No process has this pid, and no other test its map of JIT code.
	pid=$((1000000000 + BASHPID))
	map=/tmp/perf-$pid.map
}

teardown() {
	rm -f "$map"
}

# forge_stacks NAME... <SCRIPT: the Nth name is that of the code from 0xN000.
forge_stacks() {
	local number=0 name

	for name; do
		printf '%x000 1000 %b\n' $((++number)) "$name"
	done >"$map"
	{
		printf '%s\n' 'event cycles 0 0x101a7' "pid $pid" 'comm app' 'map 0 0x100000 0 //anon'
		cat
	} | forge perf.data
}

@test "folded lines are merged, and sorted by their bytes" {
	forge_stacks main f f2 g f <<-EOF
		weight 1
		sample 0x4010 0x2010 0x1010
		weight 20
		sample 0x3010 0x1010
		weight 300
		sample 0x2010 0x1010
		weight 4000
		sample 0x5010 0x1020
		cpu 1
		sample 0x2020 0x1010
	EOF
	run -0 --separate-stderr pmuctl report --folded --sort cpu,sym
	[[ $output == $'app;main;f 8300\napp;main;f2 20\napp;main;f;g 1' ]]
}

@test "folded lines keep odd names as text" {
	forge_stacks 'a;b c' '\033[2J\377' '\346\274\242' <<-'EOF'
		comm x;\x0ay
		sample 0x3010 0x2010 0x1010
	EOF
	run -0 --separate-stderr pmuctl report --folded
	[[ $output == 'x\x3b\x0ay;a\x3bb c;\x1b[2J\xff;漢 1' ]]
}

@test "folded lines begin with the ids that are sorted by" {
	forge_stacks main <<-EOF
		sample 0x1010
		tid 7
		comm app
		sample 0x1010
	EOF
	run -0 --separate-stderr pmuctl report --folded
	[[ $output == 'app;main 2' ]]
	run -0 --separate-stderr pmuctl report --folded --sort pid
	[[ $output == "app-$pid;main 2" ]]
	run -0 --separate-stderr pmuctl report --folded --sort tid
	[[ $output == "app-$pid/$pid;main 1"$'\n'"app-$pid/7;main 1" ]]
}

@test "a flame graph never overwrites a recording" {
	forge_stacks main <<<'sample 0x1010'
	cp perf.data other.data
	ln perf.data hard.html
	ln -s perf.data soft.html
	for name in perf.data ./perf.data hard.html soft.html other.data; do
		run -125 pmuctl report --flamegraph "$name"
		[[ $output == "pmuctl: $name is a recording"* ]]
	done
	cmp perf.data other.data
}

@test "a flame graph replaces an old page, or says why not" {
	forge_stacks main <<<'sample 0x1010'
	seq 100000 >page.html
	run -0 --separate-stderr pmuctl report --flamegraph page.html
	[[ ! $output && $(tail -n 1 page.html) == '</html>' ]]
	run -125 pmuctl report --flamegraph absent/page.html
	[[ $output == 'pmuctl: cannot write absent/page.html: No such file'* ]]
	run -125 pmuctl report --flamegraph /dev/full
	[[ $output == *'the disk is full'* ]]
	run -125 pmuctl report --flamegraph page.html -i absent.data
	[[ $(tail -n 1 page.html) == '</html>' ]]
}
