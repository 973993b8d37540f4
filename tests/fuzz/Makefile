# SPDX-License-Identifier: GPL-2.0-only
# The fuzzers, built in the absolute path $(O).

override CC := clang
CFLAGS := -O1 -g -Werror -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
include ../../tools/flags.mk

FUZZERS := $(addprefix $(O)/,$(basename $(wildcard *.c)))

all: $(FUZZERS) $(O)/forge

$(FUZZERS): $(O)/%: %.c tools
	$(COMPILE) -fsanitize=fuzzer -o $@ $< $(O)/libparts.a $(O)/libpmuctl.a $(LIBRARIES)

$(O)/forge: ../tools/forge.c tools
	$(COMPILE) -o $@ $<

tools:
	$(MAKE) -C $(TOP)/tools O='$(O)' CC=$(CC) CFLAGS='$(CFLAGS)'

.PHONY: all tools
