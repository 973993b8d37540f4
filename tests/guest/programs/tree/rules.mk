# SPDX-License-Identifier: GPL-2.0-only
# One call tree, built in many ways. Only the names with "fp" have frame pointers.

TREES := tree-fp tree tree-fixed tree-static tree-debug-frame tree-guarded tree32-fp tree32
all: $(addprefix $(O)/,$(TREES))

TREE_FLAGS = -Wall -O2 -g -fno-optimize-sibling-calls -fomit-frame-pointer
$(O)/%-fp $(O)/%-fp.so: TREE_FLAGS += -fno-omit-frame-pointer
TREE_SOURCES := $(addprefix tree/,main.c tree.c bare.S spin.h rules.mk)
BUILD_TREE = $(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $(TREE_FLAGS) -o $@ \
	$(filter %.c %.S %.so,$^) -Wl,-rpath,'$$ORIGIN'

ifeq ($(firstword $(subst -, ,$(shell $(CC) -dumpmachine))),aarch64)
CC_32 := arm-linux-gnueabihf-gcc
GUARDS := -mbranch-protection=standard
# The kernel follows only this old layout of frames. The other program is Thumb.
$(O)/tree32-fp: TREE_FLAGS += -marm -mapcs-frame
else
CC_32 := $(CC) -m32
GUARDS := -fcf-protection -Wl,-z,ibtplt
endif

$(O)/libtree.so $(O)/libtree-fp.so: tree/library.c tree/spin.h tree/rules.mk | $(O)
	$(BUILD_TREE) -shared -fPIC -Wl,-soname,$(@F)

$(O)/tree-fp: $(TREE_SOURCES) $(O)/libtree-fp.so
	$(BUILD_TREE)

$(O)/tree: $(TREE_SOURCES) $(O)/libtree.so
	$(BUILD_TREE)

# Its code lies at an address that has nothing to do with its offset, and has no search table.
$(O)/tree-fixed: $(TREE_SOURCES) $(O)/libtree.so
	$(BUILD_TREE) -no-pie -Wl,--section-start=.text=0x7654000,--no-eh-frame-hdr

$(O)/tree-static: $(TREE_SOURCES) tree/library.c
	$(BUILD_TREE) -static

# Its own functions are described only by .debug_frame, in a separate and compressed file.
$(O)/tree-debug-frame: $(TREE_SOURCES) $(O)/libtree.so
	$(BUILD_TREE) -fno-asynchronous-unwind-tables -fno-unwind-tables
	$(OBJCOPY) --only-keep-debug --compress-debug-sections $@ $@.debug
	$(OBJCOPY) --strip-all --add-gnu-debuglink=$@.debug $@
OBJCOPY = $(shell $(CC) -print-prog-name=objcopy)

$(O)/tree-guarded: $(TREE_SOURCES) $(O)/libtree.so
	$(BUILD_TREE) $(GUARDS)

$(O)/tree32 $(O)/tree32-fp: $(addprefix tree/,start32.S tree.c library.c spin.h rules.mk) | $(O)
	$(CC_32) $(TREE_FLAGS) -ffreestanding -nostdlib -static -Wl,--build-id -o $@ \
		$(filter %.c %.S,$^)
