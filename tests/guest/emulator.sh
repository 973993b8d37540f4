# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=sh
# The emulated x86 PMU keeps those rules of the hardware that no driver would miss.
# guest: --icount --machine intel

# register N: the Nth of those that pmu_poke shows. LVTPC is first, then counter 0.
register() {
	cut -d' ' -f"$1" "$POKE/registers"
}

test_reserved_bits_and_absent_registers_fault() {
	for write in '186 200000' '186 100000000' '4c1 1000000000000' '38d 4' '38d 10000' \
		'38e 0' '38f 100' '390 100' '1900 0' '611 0'; do
		# shellcheck disable=SC2086 # an address and a value
		! write_msr $write 2>/dev/null || fail "$write did not fault"
	done
}

test_a_narrow_write_extends_its_sign() {
	write_msr c1 1280000001
	expect "$(register 2)" = ffff80000001
	write_msr c1 ff7fffffff
	expect "$(register 2)" = 7fffffff
}

test_an_interrupt_masks_lvtpc_and_the_next_is_lost() {
	before=$(awk '/^ *NMI:/ { print $2 }' /proc/interrupts)
	echo 400 >"$POKE/lvtpc"
	write_msr 38f "$ALL_COUNTERS"
	echo 1 >"$POKE/expected_nmis"
	for _ in 1 2; do
		write_msr c1 ffffff00
		write_msr 186 5300c0
		write_msr 186 0
		expect "$(register 1)" = 10400
		write_msr 390 1
	done
	echo 400 >"$POKE/lvtpc"
	expect "$(awk '/^ *NMI:/ { print $2 }' /proc/interrupts)" -eq $((before + 1))
}
