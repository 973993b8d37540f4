# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Each step of a claim that parks the NMI watchdog fails in turn.
# guest: --icount --machine intel
# long: --icount --machine amd
# guest: --icount --machine intel-v6
# guest: --kernel debug --append irqchip.gicv3_pseudo_nmi=1

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_faults_watchdog
