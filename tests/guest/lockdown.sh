# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# What a kernel under lockdown lets out.
# guest: --cpus 2
# guest: --machine intel
# long: --machine amd
# last: lockdown cannot be undone, and closes debugfs

test_lockdown_forbids_samples_of_the_kernel() {
	mount -t securityfs securityfs /sys/kernel/security
	echo confidentiality >/sys/kernel/security/lockdown
	expect_error 125 'lockdown' pmuctl record -- true
	expect_error 125 'lockdown' pmuctl record -a -e cpu-clock -- true
	expect_status 0 pmuctl record -e cycles:u -- true
	expect_status 0 pmuctl stat -a -e cycles:k -- true
}
