# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Which bits of a raw event an unprivileged caller may set.
# guest: --icount
# guest: --icount --machine intel
# guest: --icount --machine amd
# guest: --icount --machine intel-v3
# guest: --icount --machine intel-v6

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_raw
