# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The example driver at each scope, and as CPUs come and go.
# guest: --cpus 4 --packages 2
# guest: --machine intel-hybrid --cpus 4 --packages 2

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_scopes
