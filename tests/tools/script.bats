# SPDX-License-Identifier: GPL-2.0-only
# What script does beyond perf's format, which the guests compare with perf itself.

load forging

@test "script prints in time order, and only what passes the filters" {
	forged <<-EOF
		event cycles 0
		comm app
		maps
		time 3000002000
		sample @hash @main
		round
		time 1000001999
		sample @parse @main
		cpu 3
		time 2000000000
		sample 0x10
	EOF
	shows script -G -F cpu,time,ip,sym,symoff --comms app --cpu 3 <<<'[003] 2.000000: 10 [unknown]'
	shows script -F time <<<$'1.000001: \n2.000000: \n3.000002: '
	shows script -F time --ns --time 1.5,2.5 <<<'2.000000000: '
	shows script -F time --dsos libutil.so.1 <<<'3.000002: '
	shows script -F time --symbols parse <<<'1.000001: '
	shows script --pid 7 </dev/null
	grep -q 'none of the 3 samples' err
}

@test "script names a call that ends its function, and limits the depth" {
	forged <<-EOF
		event cycles 0
		maps
		sample @hash $((0x$(nm "$BATS_FILE_TMPDIR/app" | sed -n 's/ . main//p') + 0x10000010))
	EOF
	expected=$'hash+0x4\nmain+0x10'
	[ "$(pmuctl script -F ip,sym,symoff | awk 'NF { print $2 }')" = "$expected" ]
	[ "$(pmuctl script -F ip,sym --max-stack 1 | awk 'NF { print $2 }')" = hash ]
}

@test "script keeps odd names as text" {
	forged <<-'EOF'
		event a\x1bb 0
		comm c\x0ad\xff
		map 0x1000 0x1000 0 /e\x07f
		sample 0x1004
	EOF
	shows script -F comm,event,ip,dso --show-task-events --show-mmap-events -G <<-'EOF'
		c\x0ad\xff PERF_RECORD_COMM: c\x0ad\xff:1/1
		c\x0ad\xff PERF_RECORD_MMAP 1/1: [0x1000(0x1000) @ 0]: x /e\x07f
		c\x0ad\xff a\x1bb: 1004 (/e\x07f)
	EOF
}

@test "script shows losses, and warns of them" {
	forged <<<$'event cycles 0\nsample 0x10\nlost 1 25'
	shows script -F tid --show-lost-events <<<$'1 \n1 PERF_RECORD_LOST lost 25'
	grep -q '25 samples were lost' err
	pmuctl script --header-only | grep -q '^# event : cycles'
}

@test "script warns of an event without samples, and of no other" {
	forged <<<$'event cycles 0\nevent branches 4\nsample 0x10'
	pmuctl script >out 2>err
	[[ $(<err) == 'pmuctl: branches has no samples; '* ]]
	[ "$(wc -l <err)" = 1 ]
}

@test "script refuses fields by name" {
	forged <<<$'event cycles 0 0x10107\nsample 0x10'
	refuses "the field 'brstack' is not supported" script -F ip,brstack
	refuses "the field '' is not supported" script -F ''
	refuses "one type of event, as in 'hw:ip'" script -F hw:ip
	refuses "mixes fields" script -F ip,+pid
	refuses "symoff needs sym" script -F ip,symoff
	refuses "srcline needs ip" script -F srcline
	refuses "do not have the field 'cpu'" script -F +cpu
	refuses "unknown option '-s'" script -s filter.py
	shows script -F comm,trace -F +tid <<<':1 1 '
}

@test "script ends quietly with its reader, and loudly on a full disk" {
	forged <<<$'event cycles 0\nmaps\n20000 x sample @hash @main'
	(
		trap '' PIPE
		pmuctl script 2>err | head -n 1 >/dev/null
		[ "${PIPESTATUS[0]}" = 141 ]
	)
	[ ! -s err ]
	run -125 sh -c 'pmuctl script >/dev/full'
	[[ $output == 'pmuctl: cannot write standard output: No space left'* ]]
}
