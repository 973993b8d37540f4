# SPDX-License-Identifier: GPL-2.0-only
# The module's own rules are in Kbuild.

KDIR ?= /lib/modules/$(or $(KERNELRELEASE),$(shell uname -r))/build

all: module tools

module:
	@test $(words $(CURDIR)) = 1 || { echo "Kbuild cannot build in a path" \
		"with a space; move the checkout" >&2; exit 1; }
	@test -d '$(KDIR)' || { echo "no kernel headers in $(KDIR);" \
		"install them, or set KDIR" >&2; exit 1; }
	$(MAKE) -C '$(KDIR)' M='$(CURDIR)' modules

tools:
	$(MAKE) -C tools

demo:
	@tests/demo

# "make test T='NAME...'" runs a part; see tests/run --help.
test:
	@tests/run $(T)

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
	if test -d '$(KDIR)'; then $(MAKE) -C '$(KDIR)' M='$(CURDIR)' clean; fi

.PHONY: all module tools demo test soak coverage fuzz bench bench-report clean
