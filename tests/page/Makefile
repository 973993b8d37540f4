# SPDX-License-Identifier: GPL-2.0-only
# The tests of pages in a browser, built in the absolute path $(O).

include ../../tools/flags.mk

SUITES := flamegraph plot

# Debian's own Python, since another may lack its selenium.
check: $(O)/chart $(O)/draw $(O)/forge
	@status=0; \
	for suite in $(SUITES); do \
		PATH='$(O)':$$PATH /usr/bin/python3 -B $$suite.py '$(PATTERN)' || status=1; \
	done; \
	exit $$status

$(O)/chart $(O)/draw: $(O)/%: %.c tools
	$(COMPILE) -o $@ $< $(O)/libparts.a $(O)/libpmuctl.a $(LIBRARIES)

$(O)/forge: ../tools/forge.c tools
	$(COMPILE) -o $@ $<

tools:
	$(MAKE) -C $(TOP)/tools O='$(O)'

.PHONY: check tools
