# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash source-path=tests/vm
# Source this to get all of the library.

VM=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
TOP=$(cd "$VM/../.." && pwd)

. "$VM/lib/cache.sh"
. "$VM/lib/debian.sh"
. "$VM/lib/qemu.sh"
. "$VM/lib/machine.sh"
. "$VM/lib/kernel.sh"
. "$VM/lib/root.sh"
. "$VM/lib/toolchain.sh"
. "$VM/lib/build.sh"
