# SPDX-License-Identifier: GPL-2.0-only
# Builds the program that measures in $(O), against the library in $(BUILD).

include ../../../tools/flags.mk

$(O)/cost: $(wildcard *.[ch]) ../marks.h ../floor/floor.h $(BUILD)/libpmuctl.a
	@mkdir -p $(@D)
	$(COMPILE) -fno-omit-frame-pointer -fno-optimize-sibling-calls $(LDFLAGS) -Wl,-z,now \
		-o $@ $(filter %.c %.a,$^) $(LIBC_PARTS)
