# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# What is left for other work: how long interrupts are off, and what a storm of samples takes.
# guest: --icount
# guest: --icount --machine intel

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_latency

# ticks_under [COMMAND]...: the time of some work that it runs, in hundredths of a second.
ticks_under() {
	"$@" sh -c 'cat /proc/uptime; work shares 25 >/dev/null; cat /proc/uptime' >uptimes
	awk 'NR == 1 { began = $1 } NR == 2 { printf "%.0f", ($1 - began) * 100 }' uptimes
}

# The utility's own work is part of the cost.
test_a_period_of_one_leaves_a_third_of_the_cpu() {
	bare=$(ticks_under)
	for chains in '' '--call-graph dwarf,65528'; do
		# shellcheck disable=SC2086 # an option and its value
		stormy=$(ticks_under pmuctl record -a -c 1 $chains -o /dev/null -- 2>err)
		figure "work of $bare ticks took $stormy under: -c 1 $chains"
		expect_text 'sampling was throttled' err
		expect "$stormy" -le $((3 * bare))
	done
}
