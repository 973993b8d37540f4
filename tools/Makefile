# SPDX-License-Identifier: GPL-2.0-only
# Builds the library and the utility in $(O).

include flags.mk
O ?= $(TOP)/build

objects = $(patsubst %.c,$(O)/objects/%.o,$(wildcard $(1)))
LIBRARY := $(call objects,lib/*.c lib/*/*.c)
COMMANDS := $(call objects,pmuctl/*.c)
PARTS := $(call objects,pmuctl/*/*.c)
PAGES := $(patsubst %.html,$(O)/objects/%.page.o,$(wildcard pmuctl/pages/*.html))
HEADERS := pmuctl.h $(patsubst lib/%,%,lib/libpmuctl.h $(wildcard lib/libpmuctl/*.h))
# Its number changes only if old programs would break.
SONAME := libpmuctl.so.1

all: $(O)/pmuctl library
library: $(addprefix $(O)/,libpmuctl.a libpmuctl.so libpmuctl.pc $(HEADERS:%=include/%))

$(O)/pmuctl: $(COMMANDS) $(O)/libparts.a $(O)/libpmuctl.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

$(O)/libpmuctl.a: $(LIBRARY)
# The utility without its commands, which the host tests link too.
$(O)/libparts.a: $(PARTS) $(PAGES)
$(O)/%.a:
	$(RM) $@
	$(AR) rcs $@ $^

# Its own calls are bound in advance, as some fall inside what is measured. It is never
# unloaded, as threads that have had regions call it when they exit.
$(O)/$(SONAME): $(LIBRARY) lib/libpmuctl.map
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -o $@ $(LIBRARY) $(LIBC_PARTS) \
		-Wl,-soname,$(SONAME),--version-script=lib/libpmuctl.map \
		-Wl,-Bsymbolic-functions,-z,now,-z,nodelete

$(O)/libpmuctl.so: $(O)/$(SONAME)
	ln -sf $(SONAME) $@

$(O)/libpmuctl.pc: lib/libpmuctl.pc.in flags.mk $(TOP)/VERSION
	@mkdir -p $(@D)
	sed -e 's|@libdir@|$${pcfiledir}|; s|@includedir@|$${pcfiledir}/include|' \
		-e 's|@version@|$(file <$(TOP)/VERSION)|; s|@libraries@|$(LIBC_PARTS)|' $< >$@

$(O)/include/%.h: lib/%.h
	install -D -m 644 $< $@
$(O)/include/%.h: $(TOP)/include/uapi/%.h
	install -D -m 644 $< $@

$(LIBRARY): PROJECT_FLAGS += -fno-semantic-interposition
$(O)/objects/%.o: %.c flags.mk $(TOP)/VERSION
	@mkdir -p $(@D)
	$(COMPILE) -fPIC -c -o $@ $<

$(O)/objects/%.page.o: %.html $(wildcard pmuctl/pages/*) flags.mk
	@mkdir -p $(@D)
	sh pmuctl/pages/embed.sh $< >$(@:.o=.c)
	$(CC) $(CFLAGS) -fPIC -c -o $@ $(@:.o=.c)

# HEADER:PACKAGE, as Debian has them.
NEEDED := elfutils/libdw.h:libdw-dev libiberty/demangle.h:libiberty-dev jansson.h:libjansson-dev \
	curses.h:libncurses-dev perfmon/pfmlib.h:libpfm4-dev zlib.h:zlib1g-dev
prerequisites:
	@for needed in $(NEEDED); do \
		$(CC) $(CPPFLAGS) $(CFLAGS) -E -include $${needed%:*} -x c /dev/null >/dev/null 2>&1 || \
			missing="$$missing $${needed#*:}"; \
	done; \
	test -z "$$missing" || { echo "pmuctl: install the packages$$missing," \
		"or their like in your distribution" >&2; exit 1; }

include $(wildcard pmuctl/*/rules.mk)
-include $(patsubst %.o,%.d,$(LIBRARY) $(COMMANDS) $(PARTS))
.PHONY: all library prerequisites
