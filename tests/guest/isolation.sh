# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# --affinity beside an isolated CPU.
# guest: --machine intel --append isolcpus=1

# shellcheck source=tests/guest/visits.sh
. "$HERE/visits.sh"

test_an_isolated_cpu_is_interrupted_and_not_visited() {
	count_on_cpu_1 pmuctl stat -a --affinity
	expect "$ipis" -gt 0
	count_on_cpu_1 taskset -c 0,1 pmuctl stat -a --affinity
	expect "$ipis" -gt 0
}

test_one_that_the_caller_is_confined_to_is_visited() {
	count_on_cpu_1 taskset -c 1 pmuctl stat -a --affinity
	expect "$ipis" -eq 0
}
