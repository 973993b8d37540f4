# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# What an unprivileged caller is given, where unset memory has a pattern.
# guest: --kernel debug --append irqchip.gicv3_pseudo_nmi=1
# guest: --kernel debug --machine intel
# guest: --machine amd

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_disclosure
