# SPDX-License-Identifier: GPL-2.0-only
# The tests that are for one architecture.

ARCH_TEST := $(if $(findstring aarch64,$(CC)),test_kvm,test_entry)

all: $(O)/$(ARCH_TEST)

$(O)/$(ARCH_TEST): arch/$(ARCH_TEST).c support.c support.h records.c records.h self.h \
		   $(BUILD)/libpmuctl.a | $(O)
	$(COMPILE) -I. -I../.. $(LDFLAGS) -o $@ $(filter %.c %.a,$^) -lcmocka
