# SPDX-License-Identifier: GPL-2.0-only
# What the reader makes of side-band, of losses, and of files that it cannot read whole.

load forging

@test "samples are named as of their time, in whatever order they were written" {
	forged <<-EOF
		event cycles 0
		comm parent
		maps
		pid 2
		time 300
		sample @hash @main
		time 500
		sample 0x10
		round
		round
		round
		time 200
		fork 1
		time 400
		exec child
		pid 1
		time 600
		sample @copy @main
	EOF
	shows report --folded <<-EOF
		child;[unknown]+0x10 1
		parent;main;copy 1
		parent;main;hash 1
	EOF
}

@test "a process keeps its mappings after its exit, and while any thread lives" {
	{
		printf '%s\n' 'event cycles 0' 'comm old' maps 'tid 2' 'fork 1' 'tid 1' exit
		seq 100 9000 | sed 's/.*/pid &\nfork 1\nexit/'
		printf '%s\n' 'sample @copy @main' 'pid 1' 'tid 2' 'sample @hash @main'
	} | forged
	[ "$(query '[.events[0].rows[].sym]' report --no-children)" = '["copy","hash"]' ]
}

@test "lost side-band is told apart from lost samples" {
	forged <<<$'event cycles 0\ncomm app\nmaps\nsample @main\nlost 1 7\nlost 0 3\nlost 1 2\nrecord 5 0 1 1'
	[ "$(query '[.events[0].lost_samples, .lost_sideband, .throttles]' report)" = '[9,3,1]' ]
	grep -q '^pmuctl: 9 samples were lost' err
	grep -q '^pmuctl: 3 records of names and mappings were lost' err
	# A total covers the same losses, and the last ones too.
	forged <<<$'event cycles 0\nsample 1\nlost 1 7\nrecord 13 11'
	[ "$(query '.events[0].lost_samples' report)" = 11 ]
}

@test "a file that is cut anywhere is refused, or read up to there with a warning" {
	known_tree whole
	for size in $(seq 0 331 "$(stat -c %s whole)") $(($(stat -c %s whole) - 1)); do
		head -c "$size" whole >perf.data
		run --separate-stderr pmuctl report --json
		if ((size < 1024)); then
			[ "$status" = 125 ]
		else
			# shellcheck disable=SC2154 # run sets it
			[[ $status == 0 && $stderr == *'damaged or cut short'* ]]
			samples=$(jq '.events[0].samples // 0' <<<"$output")
			((samples >= ${least-0}))
			least=$samples
		fi
	done
	[ "$least" = 100 ]
}

@test "damage in the middle ends the reading there" {
	forged <<<$'event cycles 0\n3 x sample 1\nrecord 9 1\nsample 1'
	[ "$(query '.events[0].samples' report)" = 3 ]
	grep -q "damaged or cut short at byte $((1024 + 3 * 80))" err
}

@test "fields and records that are not supported are named, and do not disturb the rest" {
	# The chain is followed by 12 bytes of raw data, and one branch.
	forged <<-EOF
		event cycles 0 0x10da7
		comm app
		maps
		record 71 8
		record 68
		record 40 1
		sample @hash @main + 12 0 1 7 7 7
	EOF
	shows report --folded <<<'app;main;hash 1'
	for name in 'raw data' 'branch records' 'a hardware trace' '1 records of unknown kinds'; do
		grep -q "perf.data has $name" err
	done
	forged <<<$'event cycles 0\nrecord 81 1'
	refuses "is compressed" report
	mkdir threads && touch threads/data{,.0}
	refuses "perf record --threads" report -i threads
}
