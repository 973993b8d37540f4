# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Beside a KVM guest, on Arm.
# guest: --machine arm64-el2

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_kvm
