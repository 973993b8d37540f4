# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The KUnit suites of tests/kunit.
# guest: --kernel debug --append irqchip.gicv3_pseudo_nmi=1
# guest: --kernel debug --machine intel

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=run_kunit

# They run when their module is loaded, and print to the kernel's log.
run_kunit() {
	for module in /with/tests/*_kunit.ko; do
		insmod "$module" || return
		rmmod "$module" || return
	done
	dmesg | sed -En 's/^\[[ 0-9.]*\]     +((not )?ok [0-9]+) /\1 - /p; s/^\[[ 0-9.]*\] +(#|Expected)/# &/p' |
		grep -v -e '# Subtest' -e '# module' -e 'pass:'
}
