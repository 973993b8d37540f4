# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The library's iterator over samples.
# guest: --cpus 2
# guest: --machine intel

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_iterator
