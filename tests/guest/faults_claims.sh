# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Each step of loading, and of each way to claim the hardware, fails in turn.
# guest: --icount
# guest: --icount --append initcall_blacklist=armv8_pmu_driver_init
# guest: --icount --machine arm64-spi --cpus 4 --append initcall_blacklist=armv8_pmu_driver_init
# guest: --icount --machine intel-v6
# guest: --icount --machine amd
# guest: --icount --machine amd-legacy
# long: --machine intel-hybrid --cpus 4 --packages 2
# long: --kernel debug --append irqchip.gicv3_pseudo_nmi=1
# guest: --kernel debug --machine intel

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_faults_claims
