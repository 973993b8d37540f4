# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# Suspend to RAM. The emulator wakes the guest at once, with its PMUs as at power-on.
# not on: 7.3, whose virtio ports do not come back from it in QEMU 7.2, even without pmuctl
# guest: --icount --machine intel
# guest: --icount --machine intel-v6
# guest: --icount --machine amd
# guest: --icount --machine amd-core
# guest: --machine intel-hybrid --cpus 4 --packages 2

# shellcheck disable=SC2034 # the harness reads it
PROGRAMS=test_suspend

SUSPEND='echo mem >/sys/power/state'

# 1 if a select of the boot CPU counts instructions in both modes, with no interrupt.
LEFTOVERS="taskset 1 cat $POKE/registers | tr ' ' '\n' | grep -m1 -cx 4300c0 || true"

leave_a_counter_running_at_wakeup() {
	echo "0x$1" >"$POKE/leftover"
}

test_the_registers_are_really_lost() {
	taskset 1 sh -c "echo $SELECT 300c0 >$POKE/msr; cat $POKE/registers >before
		$SUSPEND; cat $POKE/registers >after"
	expect "$(grep -cw 300c0 before after | xargs)" = 'before:1 after:0'
}

test_a_counter_that_firmware_leaves_running_is_stopped() {
	leave_a_counter_running_at_wakeup "$SELECT"
	alone=$(sh -c "$SUSPEND; $LEFTOVERS")
	taskset 1 sh -c "echo $SELECT 0 >$POKE/msr"
	held=$(pmuctl stat -x, -o all.csv -a -e cycles -- sh -c "$SUSPEND; $LEFTOVERS")
	leave_a_counter_running_at_wakeup 0
	expect "$alone $held" = '1 0'
	expect "$(column 1 cycles all.csv)" -gt 0
}

# The emulated counters begin again at the wake-up. A second package draws twice as much.
test_energy_is_that_of_the_time_awake() {
	pmuctl stat -x, -o energy.csv -a -e power/energy-pkg/ -- sh -c "sleep 1; $SUSPEND; sleep 1"
	expect "$(column 7 power/energy-pkg/ energy.csv)" != incomplete
	[ "$MACHINE" = intel-hybrid ] && mean=300 || mean=200
	expect_near "$(awk -F, '/energy/ { print $1 / $4 * 1e9 }' energy.csv)" "$mean" $((mean / 10))
	expect "$(column 4 power/energy-pkg/ energy.csv)" -gt 2000000000
}

test_perf_and_the_watchdog_work_afterwards() {
	echo 1 >"$WATCHDOG"
	expect_status 0 pmuctl record -a -e cycles -- sh -c "$SUSPEND"
	expect_watchdog_to_run
	stop_watchdog
	expect_perf_to_work
}
