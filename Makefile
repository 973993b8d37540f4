# SPDX-License-Identifier: GPL-2.0-only
# The module's own rules are in Kbuild.

KDIR ?= /lib/modules/$(or $(KERNELRELEASE),$(shell uname -r))/build

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
# The script gets them as they are, whatever characters they have.
install install-tools uninstall: export PREFIX := $(PREFIX)
install install-tools uninstall: export LIBDIR := $(LIBDIR)
install install-tools uninstall: export DESTDIR := $(DESTDIR)

all: module tools

# A kernel that clang has built takes modules only from clang.
module:
	@test $(words $(CURDIR)) = 1 || { echo "Kbuild cannot build in a path" \
		"with a space; move the checkout" >&2; exit 1; }
	@packaging/pmuctl-load --check '$(KDIR)'
	$(MAKE) -C '$(KDIR)' M='$(CURDIR)' modules \
		$$(grep -q CC_IS_CLANG=y '$(KDIR)/include/config/auto.conf' && echo LLVM=1)

tools:
	@$(MAKE) -C tools prerequisites
	$(MAKE) -C tools

install: tools
	@packaging/install all

install-tools: tools
	@packaging/install tools

uninstall:
	@packaging/install remove

dist:
	@packaging/dist tarball build

deb:
	@packaging/dist deb build

demo:
	@tests/demo

# "make test T='NAME...'" runs a part; see tests/run --help.
test:
	@tests/run $(T)

matrix:
	@tests/matrix $(T)

test-install:
	@tests/package/on-debian $(T)

soak:
	@tests/soak

coverage:
	@tests/coverage

# Each keeps its corpus in build/fuzz, and goes on from there.
FUZZ_SECONDS ?= 600
FUZZERS ?= $(basename $(notdir $(wildcard tests/fuzz/*.c)))
fuzz:
	@tests/setup all
	@for name in $(FUZZERS); do \
		tests/fuzz/run build/fuzz $$name -max_total_time=$(FUZZ_SECONDS) || exit; \
	done

bench:
	@tests/bench/run

bench-report:
	@tests/bench/report

clean:
	$(RM) -r build
	if test -d '$(KDIR)' && test $(words $(CURDIR)) = 1; then \
		$(MAKE) -C '$(KDIR)' M='$(CURDIR)' clean; \
	fi

.PHONY: all module tools install install-tools uninstall dist deb clean
.PHONY: demo test matrix test-install soak coverage fuzz bench bench-report
