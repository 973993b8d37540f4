# SPDX-License-Identifier: GPL-2.0-only
# The host tests, built in the absolute path $(O) under the sanitizers.

CFLAGS ?= -O1 -g -Werror -fsanitize=address,undefined -fno-sanitize-recover=all
include ../../tools/flags.mk

PROGRAMS := $(addprefix $(O)/,$(basename $(wildcard test_*.c)))

check: $(PROGRAMS) $(O)/forge $(O)/name_places $(O)/play
	@status=0; \
	for program in $(PROGRAMS); do \
		TEST_PATTERN='*$(PATTERN)*' CMOCKA_MESSAGE_OUTPUT=TAP $$program || status=1; \
	done; \
	PATH='$(O)':$$PATH bats --tap --filter '$(PATTERN)' . && exit $$status

$(O)/test_%: test_%.c tools
	$(COMPILE) -I.. -o $@ $< $(O)/libparts.a $(O)/libpmuctl.a $(LIBRARIES) -lcmocka

$(O)/forge: forge.c tools
	$(COMPILE) -o $@ $<

$(O)/name_places: name_places.c tools
	$(COMPILE) -o $@ $< $(O)/libparts.a $(LIBRARIES)

$(O)/play: ../guest/programs/regions/play.c regions/module.c tools
	$(COMPILE) -I.. -o $@ $(filter %.c,$^) $(O)/libpmuctl.a $(LIBC_PARTS)

tools:
	$(MAKE) -C $(TOP)/tools O='$(O)' CFLAGS='$(CFLAGS)'

.PHONY: check tools
