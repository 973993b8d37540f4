# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034 # the other files read these settings
# The machines that a guest can be.

use_arm64() {
	DEBIAN_ARCH=arm64
	KERNEL_ARCH=arm64
	KERNEL_IMAGE=arch/arm64/boot/Image
	TRIPLET=aarch64-linux-gnu
	CONSOLE=ttyAMA0
	QEMU=(qemu-system-aarch64 -device virtio-serial-device "$@")
}

use_x86() {
	DEBIAN_ARCH=amd64
	KERNEL_ARCH=x86
	KERNEL_IMAGE=arch/x86/boot/bzImage
	TRIPLET=x86_64-linux-gnu
	CONSOLE=ttyS0
	QEMU=(qemu-system-x86_64 -device virtio-serial-pci "$@")
}

use_machine() {
	local virt=virt,gic-version=3

	case $1 in
	arm64) # six 32-bit event counters
		use_arm64 -M $virt -cpu cortex-a57 ;;
	arm64-max) # PMUv3p5: 64-bit event counters
		use_arm64 -M $virt -cpu max,pauth=off,sve=off ;;
	arm64-nopmu)
		use_arm64 -M $virt -cpu cortex-a57,pmu=off ;;
	x86-nopmu)
		use_x86 -M q35 -cpu qemu64 ;;
	*)
		die "unknown machine '$1'; try arm64, arm64-max, arm64-nopmu or x86-nopmu" ;;
	esac
}
