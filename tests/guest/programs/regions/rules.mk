# SPDX-License-Identifier: GPL-2.0-only
# For the tests of the library: the examples, and a program that acts out regions.

all: examples $(O)/play

$(O)/libpmuctl.so.1: $(BUILD)/libpmuctl.so.1 | $(O)
	cp $< $@

$(O)/play: regions/play.c regions/stage.c regions/stage.h $(O)/libpmuctl.so.1
	$(COMPILE) $(LDFLAGS) -o $@ $(filter-out %.h,$^) -Wl,-z,now,-rpath,'$$ORIGIN'

examples: $(O)/libpmuctl.so.1
	$(MAKE) -C $(TOP)/examples RUNPATH='$$$$ORIGIN'

$(O)/test_iterator: private PROJECT_FLAGS += -fno-omit-frame-pointer

.PHONY: examples
