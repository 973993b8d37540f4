# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Metrics against the emulated PMUs' rates, which docs/testing.md lists.
# guest: --icount
# guest: --icount --machine intel
# guest: --icount --machine amd

# shellcheck source=tests/guest/figures.sh
. "$HERE/figures.sh"

# Stock QEMU's Arm PMU has only cycles and instructions.
RATES='' TOP_DOWN='' POWER=''
case $MACHINE in
intel)
	# Of 4 slots: 1/2 less 1/10 dropped; 3/2 and 5 for each of 1/100 clears; 5/4; the rest.
	TOP_DOWN='frontend_bound=10 backend_bound=38.75 retiring=31.25 bad_speculation=20'
	RATES='branch_miss_rate=6.25 cache_miss_rate=12.5 cache_mpki=3.90625 llc_miss_rate=12.5'
	POWER='watts=200 core_watts=120 memory_watts=25'
	;;
amd)
	# Of 6 slots: 9/8; 3; 6/5; 3/2 less those; 3/8.
	TOP_DOWN='frontend_bound=18.75 backend_bound=50 retiring=20 bad_speculation=5
		smt_contention=6.25'
	RATES='branch_miss_rate=6.25 cache_miss_rate=12.5 cache_mpki=3.90625'
	POWER='watts=200'
	;;
esac

# names NAME=VALUE...
names() {
	echo "$@" | sed 's/=[0-9.]*//g'
}

# measure METRICS TOLERANCE 'NAME=VALUE...' COMMAND...: with no values, they must be refused.
measure() {
	metrics=$1 tolerance=$2 values=$3
	shift 3
	if [ "$values" ]; then
		pmuctl stat -j -o counts -M "$metrics" -- "$@"
		# shellcheck disable=SC2086 # a list of words
		expect_metrics "$tolerance" $values
	else
		expect_error 125 "cannot measure $metrics" pmuctl stat -M "$metrics" -- true
	fi
}

test_rates_are_those_of_the_emulator() {
	measure "ipc,cpi,$(names "$RATES")" 0.001 "ipc=1 cpi=1 $RATES" loop 1000000
	measure clock_rate 0.002 clock_rate=1 loop 1000000
}

test_top_down_is_that_of_the_emulator_or_is_refused() {
	measure TopdownL1 0.001 "$TOP_DOWN" loop 1000000
}

test_watts_are_those_of_the_emulator_or_are_refused() {
	measure power 0.1 "$POWER" sleep 10
}

test_events_of_a_metric_take_their_turns_together() {
	pmuctl stat -j -o counts -e "$(repeat $((2 * ROOM)) instructions)" -M ipc -- loop 1000000
	expect_metrics 0.001 ipc=1
	expect_text 'ipc", "state" : "scaled", "metric-state" : "scaled"' counts
	expect "$(tail -n 2 counts | grep -o '"event-runtime[^,]*' | uniq | wc -l)" -eq 1
}

test_a_spoiled_input_leaves_no_number() {
	case $MACHINE in
	arm64) disturb="echo control >$POKE/clear" ;;
	*) disturb="echo $CONTROL 0 >$POKE/msr" ;;
	esac
	pmuctl stat -x, -o counts -M ipc -- sh -c "$disturb"
	expect_text ',<spoiled>,insn per cycle  ipc$' counts
}

test_a_users_metrics_come_from_a_file_or_from_home() {
	mkdir -p home/pmuctl
	printf '\357\273\277[turns]\r\n\r\nformula = instructions:u / 64\r\n' >mine
	printf '[thousands]\nformula = turns / 1e3\n' >home/pmuctl/more.metrics
	XDG_CONFIG_HOME=$PWD/home pmuctl stat -j -o counts -M thousands --metric-file mine \
		-- loop 1000000
	expect_metrics 0.01 thousands=1000
	expect_status 0 pmuctl stat -M list --metric-file mine
	expect_text '^    from: mine$' out
}

test_without_privilege_a_metric_says_that_it_is_of_user_mode() {
	open_the_device
	as_nobody pmuctl stat -j -o counts -M ipc -- loop 1000000
	expect_metrics 0.001 ipc:u=1
}

test_each_interval_has_its_metrics_and_is_plotted() {
	pmuctl stat -x, -o counts -M ipc -I 1 --plot page.html -- loop 1000000
	expect "$(grep -c ',1.00,insn per cycle  ipc$' counts)" -ge 64
	expect_text "\"intervals\":$(grep -c ',cycles,' counts)," page.html
	plotted=$(sed -n 's/.*"name":"instructions"[^[]*\[\([^]]*\)\].*/\1/p' page.html)
	# The last interval may come after the loop's end.
	expect "$plotted" = "$(grep ,instructions, counts | cut -d, -f2 | sed 's/<not counted>/null/' | paste -sd,)"
	expect_text '"name":"ipc"' page.html
}
