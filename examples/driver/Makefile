# SPDX-License-Identifier: GPL-2.0-only
# Builds against the pmuctl that DKMS has installed for that kernel, or with PMUCTL=../..
# against this tree, once its module is built.

KERNEL ?= $(shell uname -r)
KDIR ?= /lib/modules/$(KERNEL)/build

INSTALLED := $(realpath /var/lib/dkms/pmuctl/kernel-$(KERNEL)-$(shell uname -m))
SOURCES := $(abspath $(or $(PMUCTL),$(INSTALLED)/../../source))
SYMBOLS := $(abspath $(or $(PMUCTL),$(INSTALLED)/module))/Module.symvers

modules:
	@test -f '$(SYMBOLS)' || { echo "pmuctl is not built for Linux $(KERNEL);" \
		"install it, or set PMUCTL to a tree in which it is" >&2; exit 1; }
	$(MAKE) -C '$(KDIR)' M='$(CURDIR)' PMUCTL_INCLUDE='$(SOURCES)/include' \
		KBUILD_EXTRA_SYMBOLS='$(SYMBOLS)' modules

clean:
	$(MAKE) -C '$(KDIR)' M='$(CURDIR)' clean

.PHONY: modules clean
