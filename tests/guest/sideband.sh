# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The records that name code and tasks, at the ABI.
# guest: --cpus 2
# guest: --machine intel
# guest: --kernel debug --machine intel

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_sideband
