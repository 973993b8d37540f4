# SPDX-License-Identifier: GPL-2.0-only
# report's tables, trees and formats.

load forging

@test "children count a stack once, even in a recursion" {
	known_tree
	shows report -g none <<-EOF
		100.00% 5.00% 5 app app [.] main
		60.00% 60.00% 60 app libutil.so.1 [.] hash
		50.00% 10.00% 10 app app [.] parse
		45.00% 0.00% 0 app app [.] eval
		25.00% 0.00% 0 app app [.] walk
		25.00% 25.00% 25 app libutil.so.1 [.] copy
	EOF
	[ ! -s err ]
	grep -qx '# Chains cut short: 0.00%' out
	grep -qx '# Event count: 1000' out
	shows report -g none -s dso <<-EOF
		100.00% 15.00% 15 app
		85.00% 85.00% 85 libutil.so.1
	EOF
}

@test "a tree from the caller shows what each function calls" {
	known_tree
	pmuctl report -s sym -S main | grep -v '^#' >out
	diff -u - out <<EOF
   100.00%  5.00%        5  [.] main
            ---main
               |--50.00%--parse
               |           --40.00%--hash
                --45.00%--eval
                          |--25.00%--walk
                          |          walk
                          |          copy
                           --20.00%--hash

EOF
}

@test "a tree from the callee shows who calls each function" {
	known_tree
	shows report --no-children -s sym -S hash <<-EOF
		60.00% 60 [.] hash
		---hash
		|--40.00%--parse
		| main
		--20.00%--eval
		main
	EOF
	shows report -g callee -s sym -S walk <<-EOF
		25.00% 0.00% 0 [.] walk
		---walk
		walk
		eval
		main
	EOF
	shows report --no-children -G -s sym -S hash <<-EOF
		60.00% 60 [.] hash
		---main
		|--40.00%--parse
		| hash
		--20.00%--eval
		hash
	EOF
}

@test "limits leave out light rows and branches, and keep those at the limit" {
	known_tree
	shows report -s sym --percent-limit 50 <<-EOF
		100.00% 5.00% 5 [.] main
		---main
		--50.00%--parse
		60.00% 60.00% 60 [.] hash
		50.00% 10.00% 10 [.] parse
	EOF
	[ "$(query '[.events[0].rows[0].tree[].sym]' report -g graph,45%,caller)" = \
		'["main","parse","eval"]' ]
}

@test "ordinary ways to type an option agree" {
	known_tree
	pmuctl report -s dso,sym -g callee >wanted
	pmuctl report --sort 'DSO, symbol' -gcallee --stdio -n | cmp - wanted
	pmuctl report -s dso -s sym,dso --call-graph=Callee -f -i - <perf.data | cmp - wanted
	pmuctl report -s dso,sym --call-graph callee -i "$PWD/perf.data" | cmp - wanted
	pmuctl report -s overhead,dso,sym -g callee --no-group --stdio-color never | cmp - wanted
	pmuctl report -s dso,sym -g callee -q | cmp - <(grep -v '^#' wanted)
	cmp <(pmuctl report -s +cpu -g) <(pmuctl report -s comm,dso,sym,cpu)
	cmp <(pmuctl report --no-call-graph) <(pmuctl report -g none)
}

tasks() {
	forged <<-EOF
		event cycles 0
		pid 10
		comm server
		maps
		time 1000000000
		4 x sample @parse @main
		tid 11
		fork 10
		comm worker
		cpu 3
		time 2000000000
		weight 2
		5 x sample @hash @eval @main
		pid 20
		fork 10
		time 5000000000
		3 x sample @copy @main
	EOF
}

@test "rows by task and CPU are weighted by period" {
	tasks
	shows report --no-children -g none -s pid <<-EOF
		70.00% 9 10:server
		30.00% 3 20:server
	EOF
	shows report --no-children -g none -s tid,cpu <<-EOF
		50.00% 5 11:worker 3
		30.00% 3 20:server 3
		20.00% 4 10:server 0
	EOF
}

passed() {
	query '.events[0] | [.passed.samples, .samples]' report "$@"
}

@test "filters by task and code keep the whole as 100%, and those by CPU and time do not" {
	tasks
	[ "$(passed --pid 10)" = '[9,12]' ]
	[ "$(passed --tid '11, 20')" = '[8,12]' ]
	[ "$(passed -c 'nothing, server' --pid 20)" = '[3,12]' ]
	[ "$(passed -d libutil.so.1)" = '[8,12]' ]
	[ "$(passed -d "$BATS_FILE_TMPDIR/app")" = '[12,12]' ]
	[ "$(passed -d app --no-children)" = '[4,12]' ]
	[ "$(passed -C 1-3)" = '[8,8]' ]
	shows report --no-children -g none -s sym -c worker <<<'50.00% 5 [.] hash'
	grep -qx '# Passed the filters: 5 samples, 50.00% of the count' out
	shows report --no-children -g none -s sym -c worker --percentage relative \
		<<<'100.00% 5 [.] hash'
	shows report -g none -s dso -d app --percentage relative <<<'100.00% 100.00% 4 app'
	shows report -c nobody </dev/null
	grep -q 'none of the 12 samples of perf.data passes the filters' err
}

@test "times are exact to the nanosecond, and slices add up" {
	tasks
	[ "$(passed --time 2,2.000000002)" = '[3,3]' ]
	[ "$(passed --time '2.000000003, 4')" = '[2,2]' ]
	[ "$(passed --time ,1.5)" = '[4,4]' ]
	[ "$(passed --time '1,1.5 4.9,')" = '[7,7]' ]
	[ "$(passed --time 0%-50%)" = '[9,9]' ]
	[ "$(passed --time 20%/2,20%/5)" = '[8,8]' ]
	for value in '' ',' x 3,2 1,2,3 1.2.3 -1 20%/6 20%/0 50%-10% 101% 1,50% 99999999999999999999; do
		refuses "bad value '$value' for --time" report --time "$value"
	done
}

@test "each event has a table of its own" {
	forged <<-EOF
		event cycles:u 0
		event branch-misses 5 0x10187
		comm app
		maps
		3 x sample @hash @main
		id 2
		weight 7
		sample @copy
	EOF
	shows report -g none -s sym <<-EOF
		100.00% 0.00% 0 [.] main
		100.00% 100.00% 3 [.] hash
		100.00% 1 [.] copy
	EOF
	shows report --folded <<<'app;main;hash 3'
	grep -q 'fold branch-misses with -e' err
	shows report --folded -e Branch-Misses <<<'app;copy 7'
	shows report -t , -s sym -e cycles --no-children <<-EOF
		Overhead,Samples,Period,Event,Symbol
		100.00,3,3,cycles:u,[.] hash
	EOF
	refuses "no event 'cycle'" report -e cycle
	refuses "no event 'cycle'" report -e 'branch-misses, cycle'
	[ "$(query '[.events[].samples]' report -e 'branch-misses, cycles')" = '[3,1]' ]
}

@test "an event without samples is named, and stays in the JSON" {
	forged <<<$'event cycles 0\nevent cpu/a=1,b=2/ 5\nsample 1'
	[ "$(query '[.events[].samples]' report -e cycles -e cpu/a=1,b=2/)" = '[1,0]' ]
	grep -q 'cpu/a=1,b=2/ has no samples' err
}

@test "a chain that ends in code without a name is not called whole" {
	library own start
	forged <<-EOF
		event cycles 0
		comm app
		maps
		map 0x30000000 0x100000 0 $PWD/own
		5 x sample @hash @main
		3 x sample @hash 0x10000004
		2 x sample @hash $((0x30000004 + 0x$(nm own | awk '$3 == "start" { print $1 }')))
	EOF
	[ "$(query '.events[0].chains | [.whole, .unknown, .no_frame_pointer]' report)" = '[5,3,2]' ]
	grep -q '30.00% of the chains of cycles (3 of 10) .*may be cut short' err
	pmuctl report >out
	grep -qx '# Chains cut short: 20.00%' out
	grep -qx '# Perhaps cut short too: 30.00%' out
}

@test "each kind of cut is counted, with its remedy" {
	forged <<-EOF
		event cycles 0
		comm app
		maps
		4 x sample @hash @main 0x1234
		3 x sample @hash 0x1234 @main
		2 x sample @hash @parse
		sample $(yes @walk | head -n 127 | xargs)
	EOF
	[ "$(query '.events[0].chains | [.whole, .no_frame_pointer, .too_deep]' report)" = '[4,5,1]' ]
	grep -q '50.00% of the chains of cycles (5 of 10) .*--call-graph dwarf' err
	grep -q '10.00% of the chains of cycles (1 of 10) .*limit on depth' err
	shows report --folded --max-stack 2 <<-EOF
		app;hash 3
		app;main;hash 4
		app;parse;hash 2
		app;walk;walk 1
	EOF
}

@test "a call at the very end of a function is still that function's" {
	local start=$((0x$(nm "$BATS_FILE_TMPDIR/app" | awk '$3 == "parse" { print $1 }')))

	forged <<-EOF
		event cycles 0
		comm app
		maps
		sample $((0x10000000 + start + 16)) $((0x10000000 + start + 16)) @main
	EOF
	shows report --folded <<<"app;main;parse;app+$(printf %#x $((start + 16))) 1"
	pmuctl report | grep -q '^# Without names: 100.00%, most in app '
}

@test "a signal handler returns to the very start of a function" {
	local start

	library libc.so __restore_rt other
	start=$((0x30000000 + 0x$(nm libc.so | awk '$3 == "__restore_rt" { print $1 }')))
	forged <<-EOF
		event cycles 0
		comm app
		maps
		map 0x30000000 0x100000 0 $PWD/libc.so
		sample @hash $start @main
		sample @copy $((start + 32)) @main
	EOF
	shows report --folded <<-EOF
		app;main;__restore_rt;hash 1
		app;main;libc.so+$(printf %#x $((start + 32 - 0x30000000)));copy 1
	EOF
	[ "$(pmuctl script -F ip,sym | awk 'NF { print $2 }' | xargs)" = \
		'hash __restore_rt main copy [unknown] main' ]
}

@test "inlined functions and lines come from debug information" {
	cat >inline.c <<-'EOF'
		static inline __attribute__((always_inline)) void inner(void)
		{
			__asm__ volatile("mark: nop");
		}
		int main(void)
		{
			inner();
		}
	EOF
	cc -O1 -g -shared -fPIC -nostdlib -o inline inline.c
	forged <<-EOF
		event cycles 0
		comm app
		map 0x10000000 0x100000 0 $PWD/inline
		sample $((0x10000000 + 0x$(nm inline | awk '$3 == "mark" { print $1 }')))
	EOF
	objcopy --preserve-dates --strip-symbol mark inline
	shows report --folded <<<'app;main;inner 1'
	shows report --folded --no-inline <<<'app;main 1'
	shows report -g none -s sym <<-EOF
		100.00% 0.00% 0 [.] inner (inlined)
		100.00% 100.00% 1 [.] main
	EOF
	shows report --no-children -s sym <<-EOF
		100.00% 1 [.] main
		---inner (inlined)
		main
	EOF
	shows report -g none -s srcline <<-EOF
		100.00% 0.00% 0 inline.c:7
		100.00% 100.00% 1 inline.c:3
	EOF
	shows report -g none --no-children -s srcline <<<'100.00% 1 inline.c:3'
}

@test "JSON has the rows, the trees and the caveats" {
	known_tree
	[ "$(query '.events[0].rows[2] | [.comm, .dso, .sym, .self, .children.period]' report)" = \
		'["app","app","parse",{"percent":10,"period":100,"samples":10},500]' ]
	[ "$(query '[.events[0].rows[3].tree[] | [.depth, .sym, .period]]' report)" = \
		'[[0,"eval",450],[1,"walk",250],[2,"walk",250],[3,"copy",250],[1,"hash",200]]' ]
	[ "$(query '[.recording.whole, .caveats]' report)" = '[true,[]]' ]
	forged <<<$'event cycles 0\nround\nunfinished'
	[ "$(query '[.recording.whole, (.caveats | length), .events[].rows]' report)" = \
		'[false,2,[]]' ]
}

@test "odd names stay text in every format" {
	cp "$BATS_FILE_TMPDIR/app" $'li,b\e[2J"\xff'
	forged <<-EOF
		event cycles 0
		comm =1+1;\\x0a\\xe2\\x80\\xae
		map 0x10000000 0x100000 0 $PWD/li,b\\x1b[2J"\\xff
		sample @main
	EOF
	shows report --no-children <<<'100.00% 1 =1+1;\x0a\xe2\x80\xae li,b\x1b[2J"\xff [.] main'
	shows report --no-children -t , -s comm,dso <<-'EOF'
		Overhead,Samples,Period,Event,Command,Shared Object
		100.00,1,1,cycles,\x3d1+1;\x0a\xe2\x80\xae,"li,b\x1b[2J\x22\xff"
	EOF
	[ "$(query '.events[0].rows[0] | [.comm, .dso]' report)" = \
		'["=1+1;\\x0a\\xe2\\x80\\xae","li,b\\x1b[2J\"\\xff"]' ]
	[ "$(passed -d $'li,b\e[2J"\xff')" = '[1,1]' ]
	[ "$(passed -d 'li,b\x1b[2J"\xff')" = '[1,1]' ]
}

@test "a long report shows progress on a terminal, and only there" {
	forged <<-EOF
		event cycles 0
		comm app
		maps
		36000 x sample $(yes @walk | head -n 120 | xargs) @main
	EOF
	script -qec 'pmuctl report --no-children -g none >out' terminal >/dev/null
	grep -q 'reading perf.data: 50%' terminal
	tr '\r' '\n' <terminal | grep -qx ' \+'
	shows report --no-children -g none -s sym <<<'100.00% 36000 [.] walk'
	[ ! -s err ]
}

@test "report's mistakes get one line" {
	known_tree
	refuses "cannot sort by 'size'" report -s sym,size
	refuses "cannot sort by ''" report -s ''
	refuses "'fractal' is not supported in -g" report -g fractal
	refuses "number of branches ('10')" report -g graph,0.5,10
	refuses "'folded' is not supported in -g" report -g folded
	refuses "unexpected 'perf.data'" report perf.data
	refuses "'--json' takes no value" report --json=out
	refuses "could be --header or --header-only" report --head
	refuses "bad percentage '200'" report --percent-limit 200
	refuses "bad value 'some' for --percentage" report --percentage some
	refuses "bad list '1,,2' for --pid" report --pid 1,,2
	refuses "bad CPU list" report -C 3-1
	refuses "--dsos names nothing" report -d ,
	refuses "cannot use 'absent' for --symfs" report --symfs absent
	refuses "each choose the format" report --json --folded
	refuses "no room for trees" report -t , -g caller
	forged <<<$'event cycles 0 0x10107\nsample 1'
	refuses "no CPU numbers" report -s cpu
	refuses "no CPU numbers" report -C 0
}
