# SPDX-License-Identifier: GPL-2.0-only

all: $(O)/caller32

# The kernel's types are the same for it, so it borrows the 64-bit headers.
$(O)/caller32: $(wildcard compat/*.[chS]) ../../../include/uapi/pmuctl.h | $(O)
	$(CC_32) -Wall -O2 -ffreestanding -nostdlib -static -fno-stack-protector \
		$(filter --sysroot=%,$(CFLAGS)) $(CPPFLAGS) -I../../../include/uapi \
		-o $@ $(filter %.c %.S,$^)
