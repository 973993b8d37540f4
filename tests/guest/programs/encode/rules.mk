# SPDX-License-Identifier: GPL-2.0-only

all: $(O)/encode

$(O)/encode: encode/encode.c $(BUILD)/libpmuctl.a | $(O)
	$(COMPILE) $(LDFLAGS) -o $@ $(filter-out %.h,$^)
