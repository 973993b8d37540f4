# SPDX-License-Identifier: GPL-2.0-only
# The tests of pages in a browser, built in the absolute path $(O).

include ../../tools/flags.mk

# Debian's own Python, since another may lack its selenium.
check: $(O)/draw $(O)/forge
	@PATH='$(O)':$$PATH /usr/bin/python3 -B flamegraph.py '$(PATTERN)'

$(O)/draw: draw.c tools
	$(COMPILE) -o $@ $< $(O)/libparts.a $(O)/libpmuctl.a $(LIBRARIES)

$(O)/forge: ../tools/forge.c tools
	$(COMPILE) -o $@ $<

tools:
	$(MAKE) -C $(TOP)/tools O='$(O)'

.PHONY: check tools
