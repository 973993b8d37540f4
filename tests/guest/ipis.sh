# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Which CPUs and drivers an operation disturbs.
# guest: --cpus 8 --packages 2
# guest: --cpus 8 --packages 2 --machine intel
# guest: --cpus 8 --packages 2 --machine amd

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=run_with_a_package_pmu

run_with_a_package_pmu() {
	# Or the kernel would take a spinning task off its CPU now and then.
	echo -1 >/proc/sys/kernel/sched_rt_runtime_us
	insmod "$HERE/pmuctl_example.ko" && test_ipis && rmmod pmuctl_example
}
