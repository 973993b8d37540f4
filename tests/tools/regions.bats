# SPDX-License-Identifier: GPL-2.0-only
# Named regions, on a stand-in for the module. "play" and regions/module.c say what the words do.

bats_require_minimum_version 1.5.0

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	unset PMUCTL_FORMAT
	export PMUCTL_EVENTS=cycles,instructions PMUCTL_OUTPUT=out.csv
}

act() {
	play "$@" >results 2>errors
}

# shows REGION ROW [FILE]: calls, open calls, value and state of the first event, for each such row.
shows() {
	awk -F, -v region="$1" -v row="$2" '$1 == region && $2 == row && $8 == "cycles" {
		printf "%s%s %s %s %s", n++ ? "; " : "", $6, $7, $9, $10 }' "${3-out.csv}"
}

told_once() {
	[ "$(grep -c '^pmuctl: ' errors)" = 1 ]
	grep -q "^pmuctl: .*$1.*; " errors
}

@test "regions: one includes those inside it, and its calls add up" {
	act 7 +outer 1 +inner 10 -inner 100 +inner 1000 -inner -outer 7
	[ "$(shows outer thread)" = "1 0 $((1111 * 64)) exact" ]
	[ "$(shows inner thread)" = "2 0 $((1010 * 64)) exact" ]
	grep -q "^inner,sum,[0-9]*,,,2,0,instructions,$((1010 * 128)),exact,1010000,1010000$" out.csv
	[ ! -s errors ]
	[ ! -s results ]
}

@test "regions: recursion counts once, and overlaps count in both" {
	act +a 1 +a 10 +a 100 -a -a +b 1000 -a 10000 -b
	[ "$(shows a thread)" = "3 0 $((1111 * 64)) exact" ]
	[ "$(shows b thread)" = "1 0 $((11000 * 64)) exact" ]
}

@test "regions: random ones agree with a count kept beside them" {
	awk 'BEGIN {
		srand(20240607)
		for (step = 0; step < 3000; step++) {
			name = "r" int(rand() * 200)
			if (depth[name] && rand() < 0.7) {
				print "-" name; depth[name]--
			} else {
				print "+" name; depth[name]++; calls[name]++
			}
			print (turns = 1 + int(rand() * 99))
			for (name in depth)
				sum[name] += depth[name] ? 64 * turns : 0
		}
		for (name in depth) {
			while (depth[name]--)
				print "-" name
			print name, calls[name], sum[name] >"wanted"
		}
	}' >words
	mapfile -t words <words
	act "${words[@]}"
	awk -F, '$2 == "sum" && $8 == "cycles" { print $1, $6, $9 }' out.csv >got
	LC_ALL=C sort wanted | diff - got
}

@test "regions: threads that have exited are in the sum, least and most" {
	act [ +a 30 -a ] [ +a 4 -a +a 6 -a ] +a 20 -a [ +b 1 -b ]
	[ "$(shows a thread)" = '1 0 1920 exact; 2 0 640 exact; 1 0 1280 exact' ]
	[ "$(shows a sum)" = '4 0 3840 exact' ]
	[ "$(shows a least)" = '1 0 640 exact' ]
	[ "$(shows a most)" = '2 0 1920 exact' ]
	[ "$(shows b least)" = '1 0 64 exact' ]
}

@test "regions: the PMU is claimed once, and a thread's monitor goes with it" {
	act [ +a -a monitors ] monitors [ +a -a ] [ +a -a ] monitors
	[ "$(paste -sd/ results)" = '2 open, 1 claims/1 open, 1 claims/1 open, 1 claims' ]
}

@test "regions: those that never end are counted up to the exit, and marked" {
	act +main 1 [ +gone 2 ] '{' +ended 3 -ended +stays 4 '}' +main 5 -main
	[ "$(shows main thread)" = '2 1 384 incomplete' ]
	[ "$(shows gone sum)" = '1 1 128 incomplete' ]
	[ "$(shows stays most)" = '1 1 256 incomplete' ]
	[ "$(shows ended sum)" = '1 0 192 exact' ]
	told_once "'gone' never ended"
}

@test "regions: threads may be busy during reports, forks and the exit" {
	busy=('<' +a +b 1 -b -a '>')
	for _ in 1 2 3 4 5; do
		ASAN_OPTIONS=detect_leaks=0 act "${busy[@]}" "${busy[@]}" report '(' ')' report
		awk -F, '$1 == "b" && $2 == "thread" && $8 == "cycles" {
			good += $9 >= 64 * ($6 - $7) && $9 <= 64 * $6 } END { exit good != 2 }' out.csv
	done
}

@test "regions: an end without a begin is refused, and spoils nothing" {
	act -early +a 1 -typo [ -a ] 2 -a -a
	[ "$(paste -sd/ results)" = '-early: ENOENT/-typo: ENOENT/-a: ENOENT/-a: ENOENT' ]
	[ "$(shows a thread)" = '1 0 192 exact' ]
	told_once "'early' is ignored"
}

@test "regions: an exit handler may end one" {
	act late +late 3
	[ "$(shows late sum)" = '1 0 192 exact' ]
}

@test "regions: a report gives the counts so far, and resets nothing" {
	act +a 1 -a +b 2 report 5 quit
	[ "$(shows b sum)" = '1 1 128 incomplete' ]
	act +a 1 report 2 -a
	[ "$(shows a sum)" = '1 0 192 exact' ]
	[ ! -s errors ]
}

@test "regions: a child begins with nothing, and has a file of its own" {
	act +a 1 '(' monitors -a ')' '(' +b 20 -b ')' 2 -a
	[ "$(paste -sd/ results)" = '0 open, 1 claims/-a: ENOENT' ]
	[ "$(shows a sum)$(shows b sum)" = '1 0 192 exact' ]
	child=$(echo out.*.csv)
	[ "$(shows a sum "$child")$(shows b sum "$child")" = '1 0 1280 exact' ]
	[ "$child" = "out.$(awk -F, 'END { print $3 }' "$child").csv" ]
	[ ! -s errors ]
}

@test "regions: each has the state of its own time" {
	act +before 1 -before +half 5 wait 5 +never 10 -never run 10 -half +after 1 -after \
		+calls 1 -calls wait +calls 3 -calls
	[ "$(shows before sum); $(shows after sum)" = '1 0 64 exact; 1 0 64 exact' ]
	[ "$(shows half sum)" = "1 0 $((30 * 64)) scaled" ]
	[ "$(shows never sum)" = '1 0 <not counted> never scheduled' ]
	[ "$(shows calls sum)" = '2 0 256 scaled' ]
}

@test "regions: a spoiled value is never a number" {
	words=('[' +a 10 -a ']' +a 20 spoil -a)
	act "${words[@]}"
	[ "$(shows a thread)" = '1 0 640 exact; 1 0 <spoiled> spoiled' ]
	told_once 'cycles are spoiled'
	for row in sum least most; do
		shows a $row | grep -q '<spoiled> spoiled'
	done
	PMUCTL_OUTPUT=out.json act "${words[@]}"
	[ "$(jq -c '.regions[0].sum.values | map(.value, .state)' out.json)" = \
		'[null,"spoiled",3840,"exact"]' ]
	PMUCTL_OUTPUT='' act "${words[@]}"
	grep -Eq '^  sum +2 +<spoiled> +3,840$' errors

	act +a 1 break -a
	[ "$(shows a sum)" = '1 0 <spoiled> spoiled' ]
}

@test "regions: a thread that cannot count makes the sum incomplete" {
	act +a 1 -a [ deny +a 5 -a ] [ deny +a 5 -a ]
	[ "$(shows a sum)" = '3 0 64 incomplete' ]
	[ "$(shows a least)" = '1 0 <not counted> never scheduled' ]
	told_once 'no permission'
}

@test "regions: without permission or with a wrong event, the program goes on" {
	act deny +a -a [ +b ] report
	[ "$(paste -sd/ results)" = '+a: EACCES/-a: EACCES/+b: EACCES/report: EACCES' ]
	told_once 'not counted: no permission to open'
	PMUCTL_EVENTS=cycels act +a -a +a -a
	told_once 'not counted: .*cycels'
	[ ! -e out.csv ]
}

@test "regions: they can be turned off, and are silent if there are none" {
	PMUCTL_EVENTS=None act +a -a -b report monitors
	[ "$(cat results errors)" = '0 open, 0 claims' ]
	act 1 report
	[ "$(cat results errors)" = '' ]
	[ ! -e out.csv ]
}

@test "regions: the table has the totals where there are several threads" {
	unset PMUCTL_OUTPUT PMUCTL_EVENTS
	act +a 20000 -a [ +a 1 wait 3 -a ] +b 1 -b
	sed -E '2s/[0-9]+/N/; s/^  [0-9]+ play/  N play/; s/ +/ /g' errors | diff - <(
		cat <<-EOF

			Regions of play, pid N:

			a
			 thread calls cycles instructions
			 N play 1 1,280,000 2,560,000
			 N play 1 256 (25.00%) 512 (25.00%)
			 sum 2 1,280,256 (99.98%) 2,560,512 (99.98%)
			 least 1 256 (25.00%) 512 (25.00%)
			 most 1 1,280,000 (scaled) 2,560,000 (scaled)

			b
			 thread calls cycles instructions
			 N play 1 64 128
		EOF
	)
	[ "$(awk '/^  / { print length }' errors | sort -u | wc -l)" = 1 ]
}

@test "regions: names stay text" {
	words=()
	for name in '' '=1+1' 'a,"b"\c' $'e\033[2J\n\xff\xe2\x80\xae\xc0\x80' 'größe %s 木'; do
		words+=("+$name" 1 "-$name")
	done
	printf '%s\n' '' '=1+1' 'a,"b"\c' 'e\x1b[2J\x0a\xff\xe2\x80\xae\xc0\x80' 'größe %s 木' >wanted
	PMUCTL_OUTPUT=out.json act "${words[@]}"
	jq -r '.regions[].region' out.json | diff wanted -
	PMUCTL_OUTPUT=out.txt act "${words[@]}"
	grep -B1 '^  thread' out.txt | grep -v '^  \|^--' | diff wanted -
	act "${words[@]}"
	python3 -X utf8 -c 'import csv
for record in csv.DictReader(open("out.csv"), strict=True):
	if (record["row"], record["event"], record["value"]) == ("sum", "cycles", "64"):
		print(record["region"])' | diff <(sed 's/^=/\\x3d/' wanted) -
}

@test "regions: the locale changes nothing" {
	localedef -i de_DE -f ISO-8859-1 ./de_DE
	for format in table csv json; do
		for locale in C de_DE; do
			LOCPATH=$PWD LC_ALL=$locale PMUCTL_FORMAT=$format act +a 20000 wait 7 -a
			sed -E 's/(pid"?:?|tid":) [0-9]+|^  [0-9]+|^a,[a-z]+,[0-9,]+|  +//g' out.csv \
				>"$locale.out"
		done
		grep -Eq '1,?280,?448' C.out
		diff C.out de_DE.out
	done
}

@test "regions: the file is where it was meant, and never cuts the program's output" {
	PMUCTL_OUTPUT='a b-%p.JSON' act +a 1 -a cd
	[ -f "a b-$(jq .pid 'a b-'*.JSON).JSON" ]
	for name in - /dev/stdout results; do
		PMUCTL_OUTPUT=$name PMUCTL_FORMAT=CSV act monitors +a 1 -a
		[ "$(head -n 1 results); $(shows a sum results)" = '0 open, 0 claims; 1 0 64 exact' ]
	done
}

@test "regions: a file or format that will not do loses nothing" {
	for name in missing/out.csv /dev/full .; do
		PMUCTL_OUTPUT=$name PMUCTL_FORMAT=csv act +a 1 -a
		told_once "cannot write .*$name"
		[ "$(shows a sum errors)" = '1 0 64 exact' ]
	done
	PMUCTL_FORMAT=xml act +a 1 -a
	told_once 'PMUCTL_FORMAT=xml'
	[ "$(shows a sum)" = '1 0 64 exact' ]
}
