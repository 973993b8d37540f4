# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The bounds on a CPU's time hold, however many events and monitors share it.
# guest: --icount

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_floods
