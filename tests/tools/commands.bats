# SPDX-License-Identifier: GPL-2.0-only
# The utility, as far as it gets without the module.

load refusing

@test "every command has help" {
	for command in info list stat record report diff script top; do
		run -0 pmuctl --help
		[[ $output == *"  $command "* ]]
		run -0 pmuctl "$command" --help
		[[ $output == "usage: pmuctl $command"* ]]
	done
}

@test "mistakes on the command line get one line" {
	refuses "unknown command 'stats'" stats
	refuses "unknown option '-Z'" stat -Z
	refuses "unknown option '--frequency'" record --frequency 9
	refuses "option '-e' needs a value" stat -e
	refuses "unexpected 'extra'" report extra
	refuses "separator is empty" stat -x '' true
	refuses "bad list '1,x'" stat -p 1,x
	refuses "bad list '0'" stat -t 0
	refuses "bad value '0' for -c" record -c 0 true
	refuses "bad value '-5' for -F" record -F -5 true
	refuses "bad value '4X' for -m" record -m 4X true
	refuses "-c and -F" record -c 1000 -F 1000 true
	refuses "cannot record to '-'" record -o - true
	refuses "lbr is not supported" record --call-graph lbr true
	refuses "bad value 'fpx' for --call-graph" record --call-graph fpx true
	refuses "bad depth '0'" record --call-graph fp,0 true
	refuses "bad size '65529'" record --call-graph dwarf,65529 true
	refuses "clock 'CLOCK_MONOTONIC_RAW' is not supported" record -k CLOCK_MONOTONIC_RAW true
	refuses "only for the flight recorder" record --switch-output true
	refuses "--switch-output=1G is not supported" record --overwrite --switch-output=1G true
	for value in 0 0.0001 '' . 4ms -1 nan 1e3 1.2.3; do
		refuses "bad value '$value' for --rotate" stat --rotate "$value" true
	done
}

@test "mistakes with cgroups get one line" {
	refuses "applies to the events before it" stat -G a -e cycles true
	refuses "the cgroup 'b' has no event" record -e cycles -G a,b true
	refuses "the cgroup 'a' has no event" stat -G a,b true
	refuses "-G names no cgroup" stat -e cycles -G '' true
	refuses "-G b would not go to just" stat -e cycles,cs -G a -e faults -G b true
	refuses "-G b would not go to just" stat -e cycles -G a -e cs,faults -G b true
	refuses "-G b would not go to just" stat -e cycles,cs,cs -G a,a -e faults -G b true
	refuses "both choose cgroups" stat -e cycles -G a --for-each-cgroup b true
	refuses "on whole CPUs" stat --for-each-cgroup a -p 1
}

@test "what a message quotes stays text" {
	refuses "unknown event 'a\\x1b[2J'" stat -e $'a\e[2J' true
	refuses 'cannot open two\x0alines' report -i $'two\nlines'
}

@test "report names what is wrong with its input" {
	refuses "cannot open perf.data" report
	: >empty
	refuses "empty or not a file" report -i empty
	mkfifo pipe
	refuses "empty or not a file" report -i pipe
	seq 100 >text
	refuses "not a perf.data file" report -i text
	printf 'PERFILE2\x10\0\0\0\0\0\0\0' >piped
	refuses "into a pipe" report -i piped
	printf '2ELIFREP' >swapped
	refuses "other byte order" report -i swapped
}
