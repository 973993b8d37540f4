# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh disable=SC2034 # the suites read these
# What the tests know of $MACHINE's PMU.

POKE=/sys/module/pmu_poke/parameters
WATCHDOG=/proc/sys/kernel/nmi_watchdog

# ROOM is the number of counters that can count instructions, and RAW_REFUSED a
# raw event that must be. SELECT and COUNTER are the last general counter's
# registers, in which a lone "branches" lands.
case $MACHINE in
arm64*)
	RAW_INSTRUCTIONS=r8 RAW_CYCLES=r11 RAW_REFUSED=r1e
	ROOM=6 INVENTORY='6 general \(32 bits\), 1 fixed \(64 bits\)' METHOD=lease
	! grep -q initcall_blacklist=armv8_pmu /proc/cmdline || METHOD='platform driver'
	;;
intel*)
	RAW_INSTRUCTIONS=rc0 RAW_CYCLES=r3c RAW_REFUSED=r2000c0
	ROOM=9 INVENTORY='8 general \(48 bits\), 4 fixed \(48 bits\)' METHOD=reservation
	SELECT=18d COUNTER=4c8 CONTROL=38f ALL_COUNTERS=f000000ff
	;;
*)
	RAW_INSTRUCTIONS=rc0 RAW_CYCLES=r76 RAW_REFUSED=rf000000ff
	ROOM=6 INVENTORY='6 general \(48 bits\)$' METHOD=reservation
	SELECT=c001020a COUNTER=c001020b CONTROL=c0000301 ALL_COUNTERS=3f
	;;
esac

case $MACHINE in
intel-v1)
	INVENTORY='2 general \(40 bits\)$' SELECT=187 COUNTER=c2
	;;
intel-v2)
	INVENTORY='2 general \(40 bits\), 3 fixed \(40 bits\)' SELECT=187 COUNTER=c2
	;;
intel-v3)
	INVENTORY='4 general \(48 bits\), 3 fixed \(48 bits\)' SELECT=189 COUNTER=c4
	;;
intel-v6) # those that the kernel knows, less the one that the lease takes
	INVENTORY='8 general \(48 bits\), 2 fixed \(48 bits\)' SELECT=191d COUNTER=191c
	METHOD='reservation and lease'
	# 6.12 knows too few of them. 6.1 knows no version 6, and so can be shut out.
	if ! kernel_is 6.12; then
		export HAS_ALL_COUNTERS=1
		INVENTORY='10 general \(48 bits\), 5 fixed \(48 bits\)' SELECT=1925 COUNTER=1924
	fi
	! kernel_is 6.1 || PERF_IS_SHUT_OUT=1
	;;
intel-hybrid)
	INVENTORY='6 general \(48 bits\), 3 fixed \(48 bits\)' SELECT=18b COUNTER=4c6
	;;
amd-legacy)
	INVENTORY='4 general \(48 bits\)$' SELECT=c0010003 COUNTER=c0010007
	;;
esac
# The NMIs that are owed are known exactly only on Intel, with no hypervisor.
case $MACHINE in
intel-v6) ;;
intel*) export KNOWS_ITS_NMIS=1 ;;
esac
export ROOM

# set_online STATE CPU...: prints the commands, so that a measured shell can run them.
set_online() {
	state=$1
	shift
	for cpu; do
		echo "echo $state >/sys/devices/system/cpu/cpu$cpu/online;"
	done
}
