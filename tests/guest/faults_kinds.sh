# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Each step of taking in a new kind of core fails in turn.
# guest: --machine intel-hybrid --cpus 4 --packages 2
# guest: --icount --machine arm64-clusters --cpus 4

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_faults_kinds
