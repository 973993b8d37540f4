# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Which CPUs and drivers an operation disturbs.
# guest: --cpus 8 --packages 2
# guest: --cpus 8 --packages 2 --machine intel
# guest: --cpus 8 --packages 2 --machine amd

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_ipis
