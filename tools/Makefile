# SPDX-License-Identifier: GPL-2.0-only
# Builds the library and the utility in $(O).

include flags.mk
O ?= $(TOP)/build

objects = $(patsubst %.c,$(O)/objects/%.o,$(wildcard $(1)))
LIBRARY := $(call objects,lib/*.c lib/*/*.c)
COMMANDS := $(call objects,pmuctl/*.c)
PARTS := $(call objects,pmuctl/*/*.c)
PAGES := $(patsubst %.html,$(O)/objects/%.page.o,$(wildcard pmuctl/pages/*.html))

all: $(O)/pmuctl $(O)/libpmuctl.a

$(O)/pmuctl: $(COMMANDS) $(O)/libparts.a $(O)/libpmuctl.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

$(O)/libpmuctl.a: $(LIBRARY)
# The utility without its commands, which the host tests link too.
$(O)/libparts.a: $(PARTS) $(PAGES)
$(O)/%.a:
	$(RM) $@
	$(AR) rcs $@ $^

$(O)/objects/%.o: %.c flags.mk $(TOP)/VERSION
	@mkdir -p $(@D)
	$(COMPILE) -fPIC -c -o $@ $<

$(O)/objects/%.page.o: %.html $(wildcard pmuctl/pages/*) flags.mk
	@mkdir -p $(@D)
	sh pmuctl/pages/embed.sh $< >$(@:.o=.c)
	$(CC) $(CFLAGS) -fPIC -c -o $@ $(@:.o=.c)

include $(wildcard pmuctl/*/rules.mk)
-include $(patsubst %.o,%.d,$(LIBRARY) $(COMMANDS) $(PARTS))
.PHONY: all
