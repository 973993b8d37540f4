# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Each allocation and hook of a monitor fails in turn, and memory runs out at a fork.
# guest: --cpus 2
# guest: --machine intel
# long: --kernel debug --append irqchip.gicv3_pseudo_nmi=1
# long: --kernel debug --machine intel

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS='test_faults_calls test_faults_forks'
