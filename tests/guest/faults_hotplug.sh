# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Each step of taking in a CPU that comes online fails in turn.
# guest: --icount --machine arm64-spi --cpus 4 --append initcall_blacklist=armv8_pmu_driver_init
# guest: --machine intel-hybrid --cpus 4 --packages 2
# long: --kernel debug --append irqchip.gicv3_pseudo_nmi=1
# long: --kernel debug --machine intel

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_faults_hotplug
