# SPDX-License-Identifier: GPL-2.0-only
# Build pmuctl first: its Module.symvers has the symbols that a driver calls.

KDIR ?= /lib/modules/$(shell uname -r)/build

modules clean:
	$(MAKE) -C '$(KDIR)' M='$(CURDIR)' \
		KBUILD_EXTRA_SYMBOLS='$(abspath ../../Module.symvers)' $@

.PHONY: modules clean
