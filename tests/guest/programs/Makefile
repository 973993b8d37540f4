# SPDX-License-Identifier: GPL-2.0-only
# Builds the guests' test programs in $(O), against the library in $(BUILD).

include ../../../tools/flags.mk

PROGRAMS := loop work $(basename $(wildcard test_*.c))
PROGRAMS += $(addprefix guise_,old new bare plain plugin) other_module.so

all: $(addprefix $(O)/,$(PROGRAMS))

$(O)/loop: loop.S | $(O)
	$(CC) -nostdlib -static -o $@ $<

$(O)/work: work.c | $(O)
	$(COMPILE) $(LDFLAGS) -o $@ $<

$(O)/other_module.so: other_module.c | $(O)
	$(COMPILE) $(LDFLAGS) -shared -fPIC -o $@ $<

# One program in five builds, each with its own name for the function that spins.
$(O)/guise_bare $(O)/guise_plain: GUISE_FLAGS := -Wl,--build-id=none
$(O)/guise_plugin: GUISE_FLAGS := -shared -fPIC
$(O)/guise_%: guise.c | $(O)
	$(COMPILE) $(LDFLAGS) $(GUISE_FLAGS) -DSPIN=spin_$* -o $@ $<

$(O)/test_%: test_%.c support.c support.h ../../unit.h $(BUILD)/libpmuctl.a | $(O)
	$(COMPILE) -I../.. $(LDFLAGS) -o $@ $(filter %.c %.S,$^) $(filter %.a,$^) -lcmocka

$(O)/test_hotplug $(O)/test_ipis $(O)/test_scopes $(O)/test_sideband: machine.c machine.h
$(O)/test_shares_moving: machine.c machine.h
$(O)/test_intervals $(O)/test_shares_moving: series.c series.h
$(O)/test_direct $(O)/test_direct_moving: self.h
$(addprefix $(O)/test_,frequency moments sideband stacks): records.c records.h
$(addprefix $(O)/test_,frequency moments stacks): stand.S stand.h
$(O)/test_stacks: private PROJECT_FLAGS += -fno-omit-frame-pointer \
	$(if $(findstring aarch64,$(CC)),-mbranch-protection=pac-ret)

$(O):
	mkdir -p $@

include $(wildcard */rules.mk)

.PHONY: all
