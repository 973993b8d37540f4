# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Call chains, registers and stack copies, at the ABI.
# guest: --icount
# guest: --icount --machine intel
# long: --icount --machine amd
# guest: --icount --machine arm64-pauth
# long: --kernel debug --append irqchip.gicv3_pseudo_nmi=1
# long: --kernel debug --machine intel

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS='test_stacks test_moments'
