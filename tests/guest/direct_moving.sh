# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Direct reads of a thread that is moved, preempted and short of counters.
# guest: --cpus 2
# guest: --machine intel
# guest: --machine amd
# guest: --machine intel-hybrid --cpus 4 --packages 2
# long: --kernel debug --append irqchip.gicv3_pseudo_nmi=1
# long: --kernel debug --machine intel

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_direct_moving
