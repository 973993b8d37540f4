# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# A thread that reads its own counters, and who else can.
# guest: --icount
# guest: --icount --machine intel
# guest: --icount --machine amd
# guest: --icount --append initcall_blacklist=armv8_pmu_driver_init

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_direct
