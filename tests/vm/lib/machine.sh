# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034 # the other files read these settings
# The machines that a guest can be.

MACHINES=(arm64 arm64-max arm64-el2 arm64-pauth arm64-clusters arm64-spi arm64-noirq
	arm64-deaf arm64-nopmu intel intel-v1 intel-v2 intel-v3 intel-v6 intel-hybrid intel-dead
	amd amd-core amd-legacy hygon x86-nopmu)

# use_arm64 CPU
use_arm64() {
	DEBIAN_ARCH=arm64
	KERNEL_ARCH=arm64
	KERNEL_IMAGE=arch/arm64/boot/Image
	TRIPLET=aarch64-linux-gnu
	KERNEL_ARGS=console=ttyAMA0
	QEMU=qemu-system-aarch64
	ACCELERATOR=tcg
	QEMU_OPTIONS=(-M 'virt,gic-version=3' -cpu "$1" -device virtio-serial-device)
}

# use_arm64_tree NAME CPUS: its PMU is as trees/NAME.dtsi says, which needs so many CPUs.
use_arm64_tree() {
	use_arm64 cortex-a57
	TREE=$VM/trees/$1.dtsi
	LEAST_CPUS=$2
}

# use_x86 CPU
use_x86() {
	DEBIAN_ARCH=amd64
	KERNEL_ARCH=x86
	KERNEL_IMAGE=arch/x86/boot/bzImage
	TRIPLET=x86_64-linux-gnu
	# The kernel would turn on every mitigation, and distrust the clock of a busy host.
	KERNEL_ARGS='console=ttyS0 mitigations=off tsc=reliable no_timer_check'
	QEMU=qemu-system-x86_64
	# In parallel, it can crash a kernel that patches itself; see qemu/glue.c.
	ACCELERATOR=tcg,thread=single
	# Without rdrand, the first program to want random bytes spins for a second.
	QEMU_OPTIONS=(-M q35 -rtc clock=vm -cpu "$1,+rdrand" -device virtio-serial-pci
		-L /usr/share/qemu -L /usr/share/seabios)
}

# use_x86_pmu NAME VENDOR FAMILY MODEL [guest]. Any QEMU takes these options; ours
# also finds the PMU's name in model-id.
use_x86_pmu() {
	local leaves=level=0x23 features=-svm

	[[ $2 == GenuineIntel ]] || leaves=xlevel=0x80000022
	[[ ${5-} ]] || features+=,-hypervisor
	use_x86 "qemu64,$features,vendor=$2,family=$3,model=$4,$leaves,model-id=pmuctl $1"
	QEMU=$OWN_QEMU
	ACCELERATOR=tcg
}

use_machine() {
	TREE='' LEAST_CPUS=1
	case $1 in
	arm64) use_arm64 cortex-a57 ;;
	arm64-max) use_arm64 max,pauth=off,sve=off ;;
	arm64-pauth) use_arm64 max,pauth-impdef=on,sve=off ;;
	arm64-el2) use_machine arm64-max && QEMU_OPTIONS+=(-M virtualization=on) ;;
	arm64-clusters) use_arm64_tree clusters 4 ;;
	arm64-spi) use_arm64_tree spi 4 ;;
	arm64-noirq) use_arm64_tree noirq 1 ;;
	arm64-deaf) use_arm64_tree deaf 1 ;;
	arm64-nopmu) use_arm64 cortex-a57,pmu=off ;;
	intel) use_x86_pmu "$1" GenuineIntel 6 0x6a ;; # Ice Lake server
	intel-v1) use_x86_pmu "$1" GenuineIntel 6 0x0e ;; # Core Duo
	intel-v2) use_x86_pmu "$1" GenuineIntel 6 0x17 ;; # Core 2
	intel-v3) use_x86_pmu "$1" GenuineIntel 6 0x1a ;; # Nehalem
	intel-v6) use_x86_pmu "$1" GenuineIntel 6 0xfe guest ;; # one that no driver knows
	intel-hybrid) use_x86_pmu "$1" GenuineIntel 6 0x97 ;; # Alder Lake
	intel-dead) use_x86_pmu "$1" GenuineIntel 6 0x55 guest ;; # Skylake
	amd) use_x86_pmu "$1" AuthenticAMD 0x19 0x11 ;; # Zen 4
	amd-core) use_x86_pmu "$1" AuthenticAMD 0x17 0x31 ;; # Zen 2
	amd-legacy) use_x86_pmu "$1" AuthenticAMD 0x10 4 ;; # K10
	hygon) use_x86_pmu "$1" HygonGenuine 0x18 0 ;; # Dhyana
	x86-nopmu) use_x86 qemu64 ;;
	*) die "unknown machine '$1'; try one of: ${MACHINES[*]}" ;;
	esac
}
