# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Events as they are typed, against perf; vendors' lists; and "pmuctl list".
# guest: --icount
# guest: --icount --machine intel
# guest: --icount --machine amd

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_events

# VENDOR is libpfm4's name for instructions. OWN are events that perf can open here too.
case $MACHINE in
arm64)
	PMU=armv8_pmuv3 CODE=0x8 VENDOR=INST_RETIRED
	OWN="inst_retired cpu_cycles INST_RETIRED:u $PMU/inst_retired/ $PMU/cpu_cycles/k
		l1d_cache_refill l1i_cache_refill l1d_tlb_refill l1i_tlb_refill l2d_cache_refill
		l1d_cache_wb l2d_cache_wb bus_access $PMU/event=0x3ff/ $PMU/event=17,name=mine/u
		$PMU/config=0x8/ $PMU/r11/"
	;;
intel)
	PMU=cpu CODE=0xc0 VENDOR=INST_RETIRED:ANY_P
	OWN="inst_retired.any_p cpu_clk_unhalted.thread cpu_clk_unhalted.ref_tsc uops_issued.any:u
		UOPS_ISSUED.STALL_CYCLES cycle_activity.stalls_total machine_clears.count:k
		br_misp_retired.all_branches mem_load_retired.l3_miss l2_rqsts.all_rfo topdown.slots
		cpu/uops_issued.any,cmask=2/ cpu/cpu-cycles,cmask=1,inv/ cpu/r1a8/u cpu/config=0xc4/ node-stores
		cpu/event=0x3c/ cpu/event=0xe,umask=1,cmask=1,inv=1,edge/k cpu/event=192,name=mine/
		cpu/event=0xb7,umask=0x1,offcore_rsp=0x10001/ cpu/event=0xb7,umask=1,config1=0x10002/"
	;;
*)
	PMU=cpu CODE=0xc0 VENDOR=RETIRED_INSTRUCTIONS
	OWN="cpu/event=0x76/ cpu/event=0x120,umask=1/u cpu/event=0x1a0,umask=0x60/
		cpu/event=0xc1,cmask=4,inv/ cpu/event=0xc2,edge=1/k cpu/config=0x100000120/
		cpu/r1000060a0/ cpu/branch-misses,cmask=1/ cpu/event=0xfff,umask=0xfe,cmask=255/"
	;;
esac

GENERIC='cycles cpu-cycles instructions cache-references cache-misses branches branch-instructions
	branch-misses bus-cycles ref-cycles stalled-cycles-frontend idle-cycles-backend cpu-clock
	task-clock faults page-faults cs context-switches migrations cpu-migrations
	L1-dcache-loads L1-dcache-load-misses l1d-read-miss l1-d-refs L1-data-misses L1-icache-misses
	l1i-load-miss LLC-loads LLC-store-misses L2-write dTLB-load-misses d-tlb-miss Data-TLB-read
	iTLB-load-misses i-tlb-miss branch-loads bpu-misses btb-read-miss node-loads
	r11 r76 rc0:u r3c:k cycles:u cycles:k cycles:uk cycles:ukh cycles:kh instructions:D
	instructions:ue cycles/name=mine/u {cycles,instructions}:u {cycles:k,instructions}:uD
	{cycles,r11}:We'
GUESTS='cycles:G cycles:H cycles:GH cycles:uG cycles:kH {cycles,instructions}:G'

# perf_encodes EVENTS: as "encode" prints them. Each PMU has a type of its own for raw events.
perf_encodes() {
	perf stat -vv -e "$1" true 2>perf.log || fail "perf failed: $(tail -n 20 perf.log)"
	awk '
		/^perf_event_attr:/ { inside = 1; type = config = config1 = 0; flags = ""; next }
		!inside { next }
		/^---/ { print (type > 4 ? 4 : type), config, config1 flags; inside = 0 }
		$1 == "type" { type = $2 }
		$1 == "config" { config = $2 }
		/config1/ { config1 = $NF }
		$1 ~ /^(pinned|exclusive|exclude_.*)$/ { flags = flags " " $1 }' perf.log
}

# expect_as_perf IGNORED EVENT...
expect_as_perf() {
	ignored=$1
	shift
	events=$(echo "$@" | tr ' ' ,)
	encode "$events" >ours
	perf_encodes "$events" | sed "s/$ignored//" >theirs
	expect "$(wc -l <ours)" -ge $#
	cut -d' ' -f2- ours | diff theirs - || fail "for these: $(cut -d' ' -f1 ours | xargs)"
	figure "$# event strings, of $(wc -l <ours) events, have perf's encodings"
}

test_encodings_are_those_of_perf() {
	# Unless it is told otherwise, perf leaves guests out.
	# shellcheck disable=SC2086 # lists of words
	expect_as_perf ' exclude_guest' $GENERIC $OWN
	# shellcheck disable=SC2086
	expect_as_perf '$' $GUESTS cycles:hH cycles:uhH
}

# expect_instructions EVENT OPTION...: it counts the loop's 64 for each turn.
expect_instructions() {
	event=$1
	shift
	for turns in 1000 2000; do
		pmuctl stat -x';' -o $turns.csv -e "$event" "$@" -- loop $turns
	done
	expect "$(($(tail -n 1 2000.csv | cut -d';' -f1) - $(tail -n 1 1000.csv | cut -d';' -f1)))" \
		-eq 64000
}

test_every_spelling_counts_the_same() {
	for event in "$PMU/event=$CODE/u" "$VENDOR:u" "$VENDOR:u=1:k=0" \
		"$(echo "$VENDOR" | tr :A-Z .a-z):uH"; do
		expect_instructions "$event"
	done
}

test_a_period_does_not_change_a_count() {
	for term in period=9 freq=9; do
		expect_instructions "instructions/$term/u" 2>err
		expect_text 'do not change a count' err
	done
}

write_list() {
	printf '\357\273\277[{"EventName": "MY.WORK", "EventCode": "%s", "Counter": "1",\r\n' $CODE
	printf '\r\n"BriefDescription": "<b>Mine</b>\\u001b[2J"}]\r\n'
}

test_a_list_gives_names_and_counters() {
	write_list >list.json
	expect_instructions my.work:u --event-db list.json
	expect_error 125 'more counters' pmuctl stat --event-db . -e '{my.work,my.work}' true
	expect_status 0 env PMUCTL_EVENT_DB=. pmuctl stat -e '{my.work,my.work}:W' true
	expect_text 'breaking up the weak group of my.work' err
	pmuctl record -e my.work:uH -c 640000 --event-db . -- loop 1000100
	perf evlist -v >attrs
	expect_text "^my.work:uH: .*config: ${CODE}[ ,].*exclude_guest: 1" attrs
	expect_error 125 'cannot open the event list none' pmuctl stat --event-db none true
}

test_list_gives_descriptions_and_encodings() {
	write_list >list.json
	expect_status 0 pmuctl list 'MY.*' --event-db list.json
	expect "$(tr -s ' ' <out)" = " my.work [Vendor event, from a list] $PMU/event=$CODE/
 <b>Mine</b>\\x1b[2J"
	expect_status 0 pmuctl list --json "$VENDOR"
	expect_text "\"Encoding\": *\"$PMU/event=$CODE/\"" out
	expect_text '"EventType": *"Vendor event, from libpfm4"' out
}

test_what_cannot_be_honoured_is_refused() {
	expect_error 125 'cycles:h: .*leave out h' pmuctl stat -e cycles:h true
	expect_error 125 'cycles:G: .*use perf' pmuctl stat -e cycles:G true
	expect_error 125 'too wide for event' pmuctl stat -e "$PMU/event=0x10000/" true
	expect_error 125 "cs,>>cycels<<.*did you mean 'cycles'" pmuctl stat -e cs,cycels true
}

test_only_vendors_names_need_libpfm() {
	mount --bind /dev/null "$(readlink -f /usr/lib/*/libpfm.so.4)"
	result=0
	(
		expect_status 0 pmuctl stat -e "cycles,$PMU/event=$CODE/" true
		expect_error 125 'install libpfm4' pmuctl stat -e some_vendor.event true
	) || result=$?
	umount "$(readlink -f /usr/lib/*/libpfm.so.4)"
	expect $result -eq 0
}
