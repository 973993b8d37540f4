# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# What is left for other work: how long interrupts are off, and what a storm of samples takes.
# guest: --icount
# guest: --icount --machine intel

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_latency

# ticks_of COMMAND...: its time, in hundredths of a second.
ticks_of() {
	began=$(tr -d . </proc/uptime | cut -d' ' -f1)
	"$@"
	awk -v began="$began" '{ printf "%.0f", $1 * 100 - began }' /proc/uptime
}

# The utility's own work is part of the cost.
test_a_period_of_one_leaves_a_third_of_the_cpu() {
	bare=$(ticks_of work shares 25)
	for chains in '' '--call-graph dwarf,65528'; do
		# shellcheck disable=SC2086 # an option and its value
		pmuctl record -a -c 1 $chains -o /dev/null 2>err &
		await is_measuring $!
		stormy=$(ticks_of work shares 25)
		kill -s INT $!
		wait $!
		figure "work of $bare ticks took $stormy under: -c 1 $chains"
		expect_text 'sampling was throttled' err
		expect "$stormy" -le $((3 * bare))
	done
}
