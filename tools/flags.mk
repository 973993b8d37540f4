# SPDX-License-Identifier: GPL-2.0-only
# What all of our user-space code is compiled with, whatever CFLAGS says.

# Relative, since make cannot cope with a space in a path.
TOP := $(dir $(lastword $(MAKEFILE_LIST)))..
CFLAGS ?= -O2 -g
PROJECT_FLAGS := -std=gnu11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 \
	-Wall -Wextra -Wshadow -Wmissing-prototypes -Wno-unused-parameter \
	-Wno-missing-field-initializers \
	-I$(TOP)/include/uapi -I$(TOP)/tools/lib -I$(TOP)/tools/pmuctl \
	-DPMUCTL_VERSION='"$(file <$(TOP)/VERSION)"'
COMPILE = $(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP
# All that the library needs. Since glibc 2.34 they are in libc itself.
LIBC_PARTS := -pthread -ldl
# The utility's.
LIBRARIES := -ldw -lelf -liberty -lz -ljansson -lncursesw -ltinfo -lm $(LIBC_PARTS)
