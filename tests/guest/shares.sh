# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The counts by interval and by task, which must add up to the totals.
# guest: --icount
# guest: --icount --machine intel
# guest: --icount --machine amd

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS='test_intervals test_accounts'
