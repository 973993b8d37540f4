# SPDX-License-Identifier: GPL-2.0-only
# For the tests that make the module's calls to the kernel fail.

$(patsubst %.c,$(O)/%,$(wildcard test_faults_*.c)): $(wildcard faults/*.[ch]) machine.c machine.h
