# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Totals over many tasks: on one CPU on Arm, and under migration on x86.
# guest: --icount
# guest: --machine intel
# guest: --machine amd

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_totals
