# SPDX-License-Identifier: MIT
# Builds the examples in $(O), as any program outside this tree would be built.
# Run "make tools" in the folder above first.

BUILD ?= ../build
O ?= $(BUILD)/examples
CFLAGS ?= -O2 -g
PKG_CONFIG := PKG_CONFIG_PATH='$(BUILD)' pkg-config
# Where the programs look for libpmuctl.so.1.
RUNPATH ?= $(abspath $(BUILD))

LDLIBS = $(shell $(PKG_CONFIG) --libs libpmuctl) -Wl,-rpath,'$(RUNPATH)'

all: $(addprefix $(O)/,$(basename $(wildcard *.c)))

$(O)/raw_ioctls: LDLIBS :=
$(O)/openmp_regions: OWN_FLAGS := -fopenmp
$(O)/sampler: OWN_FLAGS := -rdynamic

$(O)/%: %.c $(BUILD)/libpmuctl.so
	@mkdir -p $(@D)
	$(CC) -Wall -D_GNU_SOURCE $(shell $(PKG_CONFIG) --cflags libpmuctl) $(CPPFLAGS) $(CFLAGS) \
		$(OWN_FLAGS) $(LDFLAGS) -o $@ $< $(LDLIBS)

.PHONY: all
