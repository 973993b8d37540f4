# SPDX-License-Identifier: GPL-2.0-only
# stat's options, as far as it gets without the module.

load refusing

@test "stat refuses bad numbers" {
	for value in 0 '' . -1 1,5 1e3 1s 99999999999999999999; do
		refuses "bad value '$value' for -I" stat -I "$value"
		refuses "bad value '$value' for --timeout" stat --timeout "$value"
		refuses "bad value '$value' for -r" stat -r "$value" true
	done
	refuses "out of range" stat -I 0.099
	refuses "out of range" stat -I 86400001
	refuses "bad value '0' for --interval-count" stat -I 1 --interval-count 0
	for value in '' -2 1- 2-1 1-2,2-3 1,2 1-2-3 x; do
		refuses "bad value '$value' for -D" stat -D "$value" true
	done
}

@test "stat refuses options that do not go together" {
	refuses "each choose the rows" stat -A --per-core
	refuses "both choose the format" stat -j -x,
	refuses "both say where" stat -o counts --log-fd 1
	refuses "descriptor 77 is not open" stat --log-fd 77
	refuses "--plot is about intervals" stat --plot page.html
	refuses "--interval-count is about intervals" stat --interval-count 2
	refuses "not read that often" stat --per-thread -I 9.9
	refuses "cannot be limited" stat --per-thread -C 0
	refuses "cannot be limited" stat --per-thread -G web
	for option in -r2 --exact; do
		refuses "needs runs that end" stat $option -a
		refuses "-I follows one" stat $option -I 100 true
		refuses "threads may differ" stat $option --per-thread true
	done
}

@test "stat and record refuse a bad --control" {
	mkfifo ctl
	touch plain
	for command in stat record; do
		refuses "nothing would be measured" $command -D -1 true
		for value in ctl fifo: fifo:,ctl fd:0,1,2; do
			refuses "bad value '$value' for --control" $command --control $value true
		done
		refuses "cannot open ack" $command --control fifo:ctl,ack true
		refuses "plain is not a FIFO" $command --control fifo:plain true
		refuses "its own answers" $command --control fifo:ctl,./ctl true
		refuses "bad descriptor 'x'" $command --control fd:x true
		refuses "descriptor 77 is not open for reading" $command --control fd:77 true
		refuses "descriptor 7 is not open for writing" $command --control fd:7,7 true 7<plain
	done
}

@test "a notice among stat's JSON is JSON too" {
	run -125 pmuctl stat -j -a -p 1 -I 0.01
	jq -er .notice <<<"${lines[0]}" | grep -q '^-p and -t override'
	[[ ${lines[1]} == "pmuctl: "*"out of range"* ]]
}

@test "a count that is too large is told its limit" {
	refuses "bad value '1000001' for -r" stat -r 1000001 true
	[[ $output == *"from 1 to 1000000" ]]
	refuses "bad value '2147483648' for -E" top -E 2147483648
	[[ $output == *"from 1 to 2147483647" ]]
	refuses "bad value '0' for -E" top -E 0
	[[ $output == *"above 0" ]]
}
