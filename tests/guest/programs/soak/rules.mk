# SPDX-License-Identifier: GPL-2.0-only
# The random tester. soak/main.c says what it does.

all: $(O)/soak

SOAK_OBJECTS := $(patsubst soak/%.c,$(O)/soak-%.o,$(wildcard soak/*.c))

$(O)/soak: $(SOAK_OBJECTS) $(O)/documented.c
	$(COMPILE) $(LDFLAGS) -o $@ $^ $(LIBC_PARTS)

$(O)/soak-%.o: soak/%.c $(wildcard soak/*.h) $(TOP)/include/uapi/pmuctl.h | $(O)
	$(COMPILE) -fno-omit-frame-pointer -c -o $@ $<

$(O)/documented.c: soak/documented.awk $(TOP)/include/uapi/pmuctl.h | $(O)
	awk -f $^ >$@
