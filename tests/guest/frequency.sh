# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# How soon and how well frequency mode finds its rate.
# guest: --icount
# guest: --icount --machine intel
# long: --icount --machine amd

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_frequency
