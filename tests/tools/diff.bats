# SPDX-License-Identifier: GPL-2.0-only

load forging

# Beside known_tree: twice the weight a sample, another address, and a new build.
later_run() {
	library app walk main check parse eval
	local -A at
	while read -r address _ name; do
		at[$name]=$((0x30000004 + 0x$address))
	done < <(nm app | grep -i ' t ')
	forged "$@" <<-EOF
		event cycles 0
		comm app
		maps
		map 0x30000000 0x100000 0 $PWD/app
		weight 20
		80 x sample @hash ${at[parse]} ${at[main]}
		5 x sample ${at[parse]} ${at[main]}
		10 x sample ${at[check]} ${at[main]}
		3 x sample ${at[main]}
		sample $((${at[main]:?} + 16)) ${at[main]}
		sample $((${at[eval]:?} + 16)) ${at[main]}
	EOF
}

@test "diff gives each function's change in cost and in share" {
	known_tree perf.data.old
	later_run
	shows diff <<-EOF
		600 1600 +1000 +166.7% 60.00% 80.00% +20.00 libutil.so.1 hash
		250 0 -250 gone 25.00% 0.00% -25.00 libutil.so.1 copy
		0 200 +200 new 0.00% 10.00% +10.00 app check
		0 40 ~+40 new 0.00% 2.00% +2.00 app (unnamed in app)
		50 60 ~+10 +20.0% 5.00% 3.00% -2.00 app main
		100 100 ~+0 +0.0% 10.00% 5.00% -5.00 app parse
	EOF
	grep -q '^# Change: +1000 (+100.0%)' out
	[ ! -s err ]
}

@test "diff takes children, filters and formats, before or after its files" {
	known_tree a
	later_run b
	shows diff a b --children -s sym -S parse,eval <<-EOF
		500 1700 +1200 +240.0% 50.00% 85.00% +35.00 parse
		450 0 -450 gone 45.00% 0.00% -45.00 eval
	EOF
	shows diff -t , b -s dso --percent-limit 50 a <<-EOF
		Before,After,Change,Growth,Old share,New share,Points,Noise,Event,Shared Object
		1600,850,-750,-46.88,80.00,85.00,5.00,0,cycles,libutil.so.1
	EOF
	[ "$(query '.events[0].rows[1] | [.sym, .change, .growth_percent, .points, .noise]' \
		diff a b)" = '["copy",-250,-100,-25,false]' ]
}

@test "diff's letters are those of perf diff" {
	known_tree a
	[ "$(query '.events[0].before.samples' diff -C app --cpu 0 a a)" = 100 ]
	shows diff -C other a a </dev/null
	grep -q '^# Change: ~+0 (none)' out
	refuses "perf's --compute" diff -c ratio a a
}

@test "a stack through two objects of one name counts once" {
	cp "$BATS_FILE_TMPDIR/app" app
	forged a <<-EOF
		event cycles 0
		comm app
		maps
		map 0x30000000 0x100000 0 $PWD/app
		4 x sample 0x30000004 @main
	EOF
	[ "$(query '[.events[0].rows[].before.samples]' diff --children -s dso a a)" = '[4]' ]
}

@test "a stack through unknown code in both modes counts once" {
	forged a <<<$'event cycles 0\n4 x sample 0xffffffff81000000 0x30000004'
	for key in dso sym; do
		[ "$(query '[.events[0].rows[].before.samples]' diff --children -s $key a a)" = '[4]' ]
	done
}

@test "diff pairs events of one name first, as those of cgroups must be" {
	local periods='[.events[] | [.event, .before.period, .after.period]]'

	forged a <<<$'event cycles@db 0\nevent cycles@web 0\n2 x sample 1\nid 2\n30 x sample 1'
	forged b <<<$'event cycles@web 0\nevent cycles@db 0\n31 x sample 1\nid 2\n3 x sample 1'
	[ "$(query "$periods" diff a b)" = '[["cycles@db",2,3],["cycles@web",30,31]]' ]
	forged b <<<$'event cycles@web 0\n31 x sample 1'
	[ "$(query "$periods" diff a b)" = '[["cycles@web",30,31]]' ]
	grep -q 'only a has cycles@db' err
	forged c <<<$'event cycles@mail 0\n5 x sample 1'
	[ "$(query "$periods" diff b c)" = '[["cycles@web",31,5]]' ]
	grep -q 'cycles@web is compared with cycles@mail' err
}

@test "a plus adds to diff's own default keys" {
	known_tree a
	cmp <(pmuctl diff -s +comm a a) <(pmuctl diff -s dso,sym,comm a a)
	pmuctl diff -s +comm a a | grep -q 'Shared Object .*Symbol .*Command'
}

@test "diff compares only events that are in one unit" {
	known_tree a
	forged b <<<$'event instructions 1\nsample 1'
	refuses "a has cycles and b has instructions" diff a b
	forged b <<<$'event instructions 1\nevent cpu-cycles:P 0\nsample 1\nid 2\nsample 1\nlost 2 9'
	[ "$(query '[.events[] | .before.period, .after.period]' diff a b)" = '[1000,1]' ]
	grep -q 'only b has instructions' err
	grep -q 'after: 9 samples were lost' err
}

@test "diff's mistakes get one line" {
	known_tree a
	forged flat <<<$'event cycles 0 0x10187\nsample 1'
	refuses "cannot open perf.data.old" diff
	refuses "unexpected 'c'" diff a a c
	refuses "differ from run to run" diff -s pid a a
	refuses "needs call chains in both" diff --children a flat
}
