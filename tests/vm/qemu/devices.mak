# SPDX-License-Identifier: GPL-2.0-only
# All that a guest needs, since the build's time goes with the number of devices.
CONFIG_Q35=y
CONFIG_PCI=y
CONFIG_VIRTIO_PCI=y
CONFIG_VIRTIO_SERIAL=y
